/* One guarded call, as guard.go and guard.c share it. */
#include <stddef.h>

enum { GUARD_RETURNED, GUARD_STOPPED, GUARD_FAILED, GUARD_NO_STACK };

typedef struct {
    int stop; /* set by Go, from another thread */
    int outcome;
    char message[512];
} guard_call;

void gke_guard_run(guard_call *call, void *function, void *argument, size_t stack_size);

/* In catch.cpp: calls the function, and fails the call if an exception leaves it. */
void gke_guard_catch(void (*function)(void *), void *argument);
