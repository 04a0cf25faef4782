//go:build cgo

/* Undoes what the Go runtime would do to a Linux host. Go starts in a
 * constructor, which runs between the two below. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "shim.h"

static ShimFloatMode hosts_float_mode;
static struct sigaction hosts_sigurg, gos_sigurg;
static struct rlimit hosts_file_limit;
static char *path;

__attribute__((constructor(101))) static void before_go(void)
{
    hosts_float_mode = shim_mask_float_traps(); /* Go's threads inherit the mode */
    sigaction(SIGURG, NULL, &hosts_sigurg);
    getrlimit(RLIMIT_NOFILE, &hosts_file_limit);

    Dl_info self;
    if (dladdr(&path, &self))
        path = realpath(self.dli_fname, NULL); /* now, before the host changes folder */
}

/* Go preempts goroutines with SIGURG and passes it on to nobody, so a Go host,
 * or a second engine, would lose its own preemption. */
static void share_sigurg(int number, siginfo_t *info, void *context)
{
    gos_sigurg.sa_sigaction(number, info, context);
    if (hosts_sigurg.sa_flags & SA_SIGINFO)
        hosts_sigurg.sa_sigaction(number, info, context);
    else
        hosts_sigurg.sa_handler(number);
}

__attribute__((constructor)) static void after_go(void)
{
    shim_set_float_mode(hosts_float_mode);

    sigaction(SIGURG, NULL, &gos_sigurg);
    void (*hosts)(int) = hosts_sigurg.sa_handler;
    if (hosts != SIG_DFL && hosts != SIG_IGN && hosts != gos_sigurg.sa_handler) {
        struct sigaction both = gos_sigurg;
        both.sa_sigaction = share_sigurg;
        sigaction(SIGURG, &both, NULL);
    }
}

/* Go raises the limit on open files, which breaks a host that uses select. */
void shim_started(void)
{
    struct rlimit now;
    if (getrlimit(RLIMIT_NOFILE, &now) == 0 && now.rlim_max == hosts_file_limit.rlim_max && now.rlim_cur + 1 == now.rlim_max)
        setrlimit(RLIMIT_NOFILE, &hosts_file_limit);
}

const char *shim_path(void)
{
    return path;
}

/* Go's threads run until the very end. The linker has also marked the library
 * as one that dlclose leaves in place. */
int shim_exiting(void)
{
    return 0;
}
