/* What the shim's Go and C files share. Hosts need only gke.h. */
#ifndef GKEKIT_SHIM_H
#define GKEKIT_SHIM_H

#ifdef _WIN32
#define SHIM_PRIVATE
#else
#define SHIM_PRIVATE __attribute__((visibility("hidden")))
#endif

#include "../../include/gke.h"

enum {
    SHIM_DESCRIBE, SHIM_SUPPORTS, SHIM_OPTION, SHIM_OPEN, SHIM_CLOSE, SHIM_SET_OPTION,
    SHIM_GET_OPTION, SHIM_START, SHIM_WORK, SHIM_STOP, SHIM_RESULT, SHIM_RESULT_MOVE,
    SHIM_RESULT_MAP, SHIM_RESULT_LABEL, SHIM_RESULT_TEXT, SHIM_ERROR, SHIM_JUDGE, SHIM_WAIT, SHIM_STACKS
};

/* The arguments of any call, on their way into Go. */
typedef struct ShimCall {
    int32_t function;
    GkeHandle handle;
    uint32_t id; /* of a job or a report */
    int32_t index;
    const void *in;
    void *out;
    const void *array;
    int32_t count;
    int32_t *points; /* a second array, whose capacity is in index */
} ShimCall;

SHIM_PRIVATE void shim_store_status(int slot, GkeHandle handle, GkeJob job, const GkeStatus *status);
SHIM_PRIVATE int32_t shim_load_status(GkeHandle handle, GkeJob job, GkeStatus *status);

/* The handle and job of each slot's last gke_stop, as handle << 32 | job. */
SHIM_PRIVATE extern uint64_t shim_stops[GKE_MAX_HANDLES];

/* The file that crashes are noted in, or 0, and how many threads are in gke_work. */
SHIM_PRIVATE extern uintptr_t shim_crash_log;
SHIM_PRIVATE extern int shim_working;
SHIM_PRIVATE void shim_write_crash_log(const void *text, int length);
SHIM_PRIVATE void shim_watch_faults(uintptr_t go_start, uintptr_t go_end);

/* Why Go cannot be entered in this process, or null. */
SHIM_PRIVATE extern const char *shim_unusable;

/* On Linux, makes the host's signal handlers safe beside Go. */
SHIM_PRIVATE void shim_relay_signals(void);

/* Each system has its own of these. */
SHIM_PRIVATE const char *shim_obstacle(void); /* to starting Go, or null */
SHIM_PRIVATE void shim_adapt(void);           /* to the handlers and limits that the host has now */
SHIM_PRIVATE const char *shim_path(void); /* of this library */
SHIM_PRIVATE void shim_started(void);     /* the Go runtime is up */
SHIM_PRIVATE int shim_exiting(void);      /* Go's threads are gone */

/* Delphi and Free Pascal turn floating-point traps on, and Go dies of them.
 * shim_mask_float_traps masks every trap, rounds to nearest, and returns the mode that was set. */
#ifdef __aarch64__

typedef uint64_t ShimFloatMode;

static inline void shim_set_float_mode(ShimFloatMode mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}

static inline ShimFloatMode shim_mask_float_traps(void)
{
    ShimFloatMode old;
    __asm__ volatile("mrs %0, fpcr" : "=r"(old));
    shim_set_float_mode(0);
    return old;
}

#else

typedef struct ShimFloatMode {
    uint32_t sse;
    uint16_t x87;
} ShimFloatMode;

static inline void shim_set_float_mode(ShimFloatMode mode)
{
    /* fnclex: a flag raised while masked would trap as soon as it is unmasked. */
    __asm__ volatile("fnclex; fldcw %0; ldmxcsr %1" : : "m"(mode.x87), "m"(mode.sse));
}

static inline ShimFloatMode shim_mask_float_traps(void)
{
    ShimFloatMode old;
    __asm__ volatile("fnstcw %0; stmxcsr %1" : "=m"(old.x87), "=m"(old.sse));
    shim_set_float_mode((ShimFloatMode){.sse = 0x1f80, .x87 = 0x037f});
    return old;
}

#endif

#endif
