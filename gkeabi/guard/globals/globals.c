//go:build gnugo || gke_guest

/* None of the engine's code may run during these calls. */
#include <stdlib.h>
#include <string.h>

#ifndef _WIN32
#pragma GCC visibility push(hidden) /* or a second library could bind to these */
#endif
extern char gke_data_begin[], gke_data_end[], gke_bss_begin[], gke_bss_end[];

#define DATA_SIZE ((size_t)(gke_data_end - gke_data_begin))
#define BSS_SIZE ((size_t)(gke_bss_end - gke_bss_begin))

static char *pristine, *kept;

/* Makes the variables what they were when the library was loaded. The first call
 * must come before the engine first runs. It returns 0 for want of memory. */
int gke_globals_reset(void) {
    if (pristine) {
        memcpy(gke_data_begin, pristine, DATA_SIZE);
        memset(gke_bss_begin, 0, BSS_SIZE);
    } else if ((pristine = malloc(DATA_SIZE + 1))) {
        memcpy(pristine, gke_data_begin, DATA_SIZE);
    }
    return pristine != NULL;
}

/* Copies the variables for gke_globals_resume. It returns 0 for want of memory. */
int gke_globals_keep(void) {
    if (!kept && !(kept = malloc(DATA_SIZE + BSS_SIZE + 1)))
        return 0;
    memcpy(kept, gke_data_begin, DATA_SIZE);
    memcpy(kept + DATA_SIZE, gke_bss_begin, BSS_SIZE);
    return 1;
}

void gke_globals_resume(void) {
    memcpy(gke_data_begin, kept, DATA_SIZE);
    memcpy(gke_bss_begin, kept + DATA_SIZE, BSS_SIZE);
}
