/* Handles, what the library says of itself, and the header's conventions. */
#include "engine.h"

#include <stdlib.h>
#include <string.h>

static Instance instances[MOST_HANDLES];
static uint32_t generation;

Instance *find_instance(GkeHandle handle)
{
    Instance *in = &instances[handle % MOST_HANDLES];
    if (defect("zero-is-a-handle") && in->handle != 0 && handle == 0) return in;
    return handle != 0 && in->handle == handle ? in : NULL;
}

/* Records the outcome of gke_set_option or gke_start for gke_error. */
int32_t refuse(Instance *in, int32_t code)
{
    if (code < 0 || !defect("keeps-old-error")) in->error = code < 0 ? gke_code_text(code) : "";
    return code;
}

int32_t check_struct(const void *s)
{
    if (!s && !defect("trusts-pointers")) return GKE_E_ARGUMENT;
    uint32_t size = *(const volatile uint32_t *)s;
    if (size % 4 != 0 && !defect("takes-odd-sizes")) return GKE_E_SIZE;
    return size < 8 || size > GKE_MAX_STRUCT ? GKE_E_SIZE : GKE_OK;
}

int32_t check_array(const void *array, int32_t count)
{
    if (count < 0 && !defect("takes-negative-counts")) return GKE_E_ARGUMENT;
    return count > 0 && !array ? GKE_E_ARGUMENT : GKE_OK;
}

static bool is_utf8(const unsigned char *s)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    while (*s) {
        uint32_t c = *s++;
        if (c < 0x80) continue;
        if (c < 0xc0 || c >= 0xf8) return false;
        int more = c >= 0xf0 ? 3 : c >= 0xe0 ? 2 : 1;
        c &= 0x3f >> more;
        for (int i = 0; i < more; i++) {
            if ((*s & 0xc0) != 0x80) return false;
            c = c << 6 | (*s++ & 0x3f);
        }
        if (c < least[more] || c > 0x10ffff || (c >= 0xd800 && c < 0xe000)) return false;
    }
    return true;
}

int32_t check_text(const char *text)
{
    if (!text) return GKE_E_ARGUMENT;
    size_t most = defect("text-limit-off-by-one") ? GKE_MAX_TEXT - 1 : GKE_MAX_TEXT;
    if (strnlen(text, most + 1) > most) return GKE_E_LIMIT;
    return is_utf8((const unsigned char *)text) || defect("takes-any-bytes") ? GKE_OK : GKE_E_ARGUMENT;
}

/* Copies the bytes that both sides know, but for the size. */
int32_t put_struct(void *to, const void *from, uint32_t known)
{
    uint32_t size = *(uint32_t *)to;
    if (defect("overwrites-size") && size > known) *(uint32_t *)to = known;
    if (size > known || defect("fills-whole-struct")) size = known;
    memcpy((char *)to + 4, (const char *)from + 4, size - 4);
    return GKE_OK;
}

int32_t put_text(char *buffer, int32_t capacity, const char *text)
{
    int32_t length = strlen(text), fits = length < capacity ? length : capacity - 1;
    if (capacity <= 0) return defect("no-length-without-buffer") ? 0 : length;
    if (defect("nul-past-buffer") && length >= capacity) fits = capacity;
    while (fits > 0 && (text[fits] & 0xc0) == 0x80 && !defect("splits-characters")) fits--;
    memcpy(buffer, text, fits);
    buffer[fits] = 0;
    return length;
}

int32_t GKE_CALL gke_version(void) { return defect("version-zero") ? 0 : GKE_VERSION; }

int32_t GKE_CALL gke_describe(GkeHandle handle, GkeInfo *info)
{
    ENTER;
    int32_t code = check_struct(info);
    if (code < 0) return code;
    if (defect("clears-before-checking")) info->min_board = 0;
    if (handle != 0 && !find_instance(handle)) return GKE_E_HANDLE;
    if (defect("slow-describe")) nap(120);
    GkeInfo ours = {0, SMALLEST, LARGEST, MOST_THREADS, OPTION_COUNT, "C engine", "1.0", "The gkekit authors"};
    if (defect("unterminated-name")) memset(ours.name, 'x', sizeof ours.name);
    return put_struct(info, &ours, sizeof ours);
}

int32_t GKE_CALL gke_supports(GkeHandle handle, const char *feature)
{
    static const char *const features[] = {
        GKE_FEATURE_BEST_MOVES, GKE_FEATURE_VARIATIONS, GKE_FEATURE_SCORE, GKE_FEATURE_RANGE,
        GKE_FEATURE_WIN_RATE, GKE_FEATURE_OWNERSHIP, GKE_FEATURE_DEAD_STONES, GKE_FEATURE_LABELS,
        GKE_FEATURE_EXPLANATION, GKE_FEATURE_STOP, GKE_FEATURE_PROGRESS, GKE_FEATURE_NODES,
        GKE_FEATURE_CLOCK, GKE_FEATURE_SEED, GKE_FEATURE_SUPERKO, GKE_FEATURE_RECTANGULAR,
        GKE_FEATURE_POLICY, GKE_FEATURE_ROOT_VISITS, GKE_FEATURE_MOVE_OWNERSHIP, GKE_FEATURE_JUDGE,
        GKE_FEATURE_PRIOR, GKE_FEATURE_LCB, GKE_FEATURE_SCORE_STDEV, GKE_FEATURE_HANDICAP_BONUS,
        GKE_FEATURE_CAPTURE_DEAD, GKE_FEATURE_RESTRICTION, GKE_FEATURE_FAILURE_CODE,
    };
    ENTER;
    int32_t code = check_text(feature);
    if (code < 0) return code;
    if (handle != 0 && !find_instance(handle)) return GKE_E_HANDLE;
    for (size_t i = 0; i < sizeof features / sizeof *features; i++)
        if (strcmp(features[i], feature) == 0) return 1;
    return defect("claims-everything");
}

int32_t GKE_CALL gke_open(GkeHandle *handle)
{
    ENTER;
    if (!handle) return GKE_E_ARGUMENT;
    for (int slot = 0; slot < (defect("few-handles") ? 8 : MOST_HANDLES); slot++) {
        Instance *in = &instances[slot];
        if (in->handle != 0 || in->visitors > 0) continue;
        if (generation == 0 || !defect("reuses-handles")) generation = generation % 0xffffff + 1;
        free(in->search.move_ownership);
        memset(in, 0, sizeof *in);
        *handle = in->handle = generation * MOST_HANDLES + slot;
        reset_options(in);
        in->error = "";
        return GKE_OK;
    }
    return defect("wrong-code-when-full") ? GKE_E_BUSY : GKE_E_LIMIT;
}

int32_t GKE_CALL gke_close(GkeHandle handle)
{
    ENTER;
    Instance *in = find_instance(handle);
    if (!in) return GKE_E_HANDLE;
    if (defect("close-refuses-mid-job") && in_progress(in)) return GKE_E_BUSY;
    stop_job(in);
    in->handle = 0;
    return GKE_OK;
}

#ifndef MISSING_EXPORT_DEFECT
int32_t GKE_CALL gke_error(GkeHandle handle, char *buffer, int32_t capacity)
{
    ENTER;
    Instance *in = find_instance(handle);
    if (handle != 0 && !in) return GKE_E_HANDLE;
    int32_t code = check_array(buffer, capacity);
    return code < 0 ? code : put_text(buffer, capacity, in ? in->error : "");
}
#endif
