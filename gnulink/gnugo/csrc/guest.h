/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Included before every file of GNU Go, to make it a guest in the host's
 * process. The programs that generate its tables are built without it. */
#define GNULINK 1
#define WIN32_LEAN_AND_MEAN

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Its memory is part of the state that state.c keeps. */
void *gnulink_malloc(size_t size);
void *gnulink_calloc(size_t count, size_t size);
void *gnulink_realloc(void *memory, size_t size);
void gnulink_free(void *memory);
#define malloc gnulink_malloc
#define calloc gnulink_calloc
#define realloc gnulink_realloc
#define free gnulink_free

/* The standard streams are the host's. */
static inline int gnulink_discard(int unused, ...) { return unused; }
#define fflush(...) gnulink_discard(0, __VA_ARGS__)
#define fprintf(...) gnulink_discard(0, __VA_ARGS__)
#define fputc(...) gnulink_discard(0, __VA_ARGS__)
#define fputs(...) gnulink_discard(0, __VA_ARGS__)
#define perror(...) gnulink_discard(0, __VA_ARGS__)
#define printf(...) gnulink_discard(0, __VA_ARGS__)
#define putc(...) gnulink_discard(0, __VA_ARGS__)
#define putchar(...) gnulink_discard(0, __VA_ARGS__)
#define puts(...) gnulink_discard(0, __VA_ARGS__)
#define vfprintf(...) gnulink_discard(0, __VA_ARGS__)

#ifdef _WIN32
/* Node limits are truncated powers, so the last bit counts. mingw's pow gets
 * it wrong more often than glibc's; rounded from long double, it is right. */
#define pow(x, y) ((double)powl(x, y))
#endif

/* The patches call these, in bridge.c. */
void gnulink_poll(void);
void gnulink_examined(int color);
void gnulink_assertion(const char *file, int line, const char *test, int pos) __attribute__((noreturn));
