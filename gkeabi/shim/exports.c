//go:build cgo && !gke_program

/* The functions of gke.h. Each hands its arguments to Go, but for two that C answers. */

/* The 32-bit compiler would add "@n" to a __stdcall name, and a #cgo line may
 * not pass --kill-at. So each function takes its type from the header, its
 * exact symbol from a label, and its export from a linker directive. */
#if defined(_WIN32) && !defined(_WIN64)
#define SYMBOL(name) "_" #name
#else
#define SYMBOL(name) #name
#endif

#ifdef _WIN32
#define DIRECTIVE(name) __asm__(".section .drectve\n.ascii \" -export:" #name "\"\n.text");
#else
#define DIRECTIVE(name)
#endif

#include <string.h>

#include "_cgo_export.h"

/* Two more are for the kit's own hosts, and no part of the ABI. The first returns
 * when the engines of all closed handles have been released. The second writes
 * where the engine's goroutines stand. */
int32_t GKE_CALL gkekit_wait(void);
int32_t GKE_CALL gkekit_stacks(char *buffer, int32_t capacity);

#define EXPORT(name) DIRECTIVE(name) __typeof__(name) export_##name __asm__(SYMBOL(name));
GKE_FUNCTIONS(EXPORT)
GKE_OPTIONAL_FUNCTIONS(EXPORT)
EXPORT(gkekit_wait)
EXPORT(gkekit_stacks)

const char *shim_unusable;
_Alignas(8) uint64_t shim_stops[GKE_MAX_HANDLES];

/* As the library loads, Go starts on a new thread, and ends the process if it
 * lacks anything. This intercepts that thread's creation at link time. */
void __real_x_cgo_sys_thread_create(void *function, void *argument);

SHIM_PRIVATE void __wrap_x_cgo_sys_thread_create(void *function, void *argument)
{
    shim_unusable = shim_obstacle();
    if (!shim_unusable)
        __real_x_cgo_sys_thread_create(function, argument);
}

static int32_t refusal(void)
{
    return shim_exiting() ? GKE_E_SHUTDOWN : shim_unusable ? GKE_E_INTERNAL : GKE_OK;
}

static int32_t enter(ShimCall call)
{
    int32_t code = refusal();
    if (code < 0)
        return code;
    ShimFloatMode hosts = shim_mask_float_traps();
    code = gkekitEnter(&call);
    shim_set_float_mode(hosts);
    return code;
}

#define ENTER(which, ...) enter((ShimCall){.function = SHIM_##which, __VA_ARGS__})

int32_t GKE_CALL export_gke_version(void)
{
    return GKE_VERSION;
}

int32_t GKE_CALL export_gke_describe(GkeHandle h, GkeInfo *info)
{
    return ENTER(DESCRIBE, .handle = h, .out = info);
}

int32_t GKE_CALL export_gke_supports(GkeHandle h, const char *feature)
{
    return ENTER(SUPPORTS, .handle = h, .in = feature);
}

int32_t GKE_CALL export_gke_option(GkeHandle h, int32_t index, GkeOption *option)
{
    return ENTER(OPTION, .handle = h, .index = index, .out = option);
}

int32_t GKE_CALL export_gke_open(GkeHandle *h)
{
    return ENTER(OPEN, .out = h);
}

int32_t GKE_CALL export_gke_close(GkeHandle h)
{
    return ENTER(CLOSE, .handle = h);
}

int32_t GKE_CALL export_gke_set_option(GkeHandle h, const char *name, const char *value)
{
    return ENTER(SET_OPTION, .handle = h, .in = name, .array = value);
}

int32_t GKE_CALL export_gke_get_option(GkeHandle h, const char *name, char *buffer, int32_t capacity)
{
    return ENTER(GET_OPTION, .handle = h, .in = name, .array = buffer, .count = capacity);
}

int32_t GKE_CALL export_gke_start(GkeHandle h, const GkeRequest *request, const GkeMove *items, int32_t count, GkeJob *job)
{
    if (!shim_unusable)
        shim_adapt();
    return ENTER(START, .handle = h, .in = request, .array = items, .count = count, .out = job);
}

int32_t GKE_CALL export_gke_work(GkeHandle h, GkeJob job)
{
    __atomic_fetch_add(&shim_working, 1, __ATOMIC_RELAXED);
    int32_t code = ENTER(WORK, .handle = h, .id = job);
    __atomic_fetch_sub(&shim_working, 1, __ATOMIC_RELAXED);
    return code;
}

int32_t GKE_CALL export_gke_stop(GkeHandle h, GkeJob job)
{
    /* Entering Go takes system calls, which under Wine wait for a busy CPU. A
     * search that asks its context sees this at once. */
    __atomic_store_n(&shim_stops[h % GKE_MAX_HANDLES], (uint64_t)h << 32 | job, __ATOMIC_RELEASE);
    return ENTER(STOP, .handle = h, .id = job);
}

int32_t GKE_CALL export_gke_poll(GkeHandle h, GkeJob job, GkeStatus *status)
{
    int32_t code = refusal();
    return code < 0 ? code : shim_load_status(h, job, status);
}

int32_t GKE_CALL export_gke_result(GkeHandle h, GkeJob job, GkeResult *result)
{
    return ENTER(RESULT, .handle = h, .id = job, .out = result);
}

int32_t GKE_CALL export_gke_result_move(GkeHandle h, uint32_t serial, int32_t index, GkeCandidate *candidate, GkeMove *variation, int32_t capacity)
{
    return ENTER(RESULT_MOVE, .handle = h, .id = serial, .index = index, .out = candidate, .array = variation, .count = capacity);
}

int32_t GKE_CALL export_gke_result_map(GkeHandle h, uint32_t serial, int32_t map, void *entries, int32_t capacity)
{
    return ENTER(RESULT_MAP, .handle = h, .id = serial, .index = map, .array = entries, .count = capacity);
}

int32_t GKE_CALL export_gke_result_label(GkeHandle h, uint32_t serial, int32_t index, GkeLabel *label)
{
    return ENTER(RESULT_LABEL, .handle = h, .id = serial, .index = index, .out = label);
}

int32_t GKE_CALL export_gke_result_text(GkeHandle h, uint32_t serial, char *buffer, int32_t capacity)
{
    return ENTER(RESULT_TEXT, .handle = h, .id = serial, .array = buffer, .count = capacity);
}

int32_t GKE_CALL export_gke_error(GkeHandle h, char *buffer, int32_t capacity)
{
    if (!shim_unusable || h != 0)
        return ENTER(ERROR, .handle = h, .array = buffer, .count = capacity);
    if (capacity < 0 || (capacity > 0 && !buffer))
        return GKE_E_ARGUMENT;
    int32_t length = strlen(shim_unusable), fits = length < capacity ? length : capacity - 1;
    if (capacity > 0) {
        memcpy(buffer, shim_unusable, fits);
        buffer[fits] = 0;
    }
    return length;
}

int32_t GKE_CALL export_gke_judge(const GkeRequest *request, const GkeMove *items, int32_t count, GkeJudgement *judgement, int32_t *points, int32_t capacity)
{
    return ENTER(JUDGE, .in = request, .array = items, .count = count, .out = judgement, .points = points, .index = capacity);
}

int32_t GKE_CALL export_gkekit_wait(void)
{
    return ENTER(WAIT);
}

int32_t GKE_CALL export_gkekit_stacks(char *buffer, int32_t capacity)
{
    return ENTER(STACKS, .array = buffer, .count = capacity);
}
