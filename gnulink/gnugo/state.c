//go:build gnugo

/* SPDX-License-Identifier: GPL-3.0-or-later */

/* GNU Go's whole state, as something that can be copied and put back. Package
 * globals sees to its variables, and its malloc is the one in this file. So a
 * search that is cut off leaves nothing behind, not even a leak. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "bridge.h"

void gke_guard_fail(const char *message) __attribute__((noreturn));
int gke_globals_reset(void);
int gke_globals_keep(void);
void gke_globals_resume(void);

enum { HEAP_SIZE = 32 << 20, SIZE_CLASSES = 26, HEADER = 16, CACHE_LINE = 64 };

/* Blocks are powers of two, each class with its own list of free ones. GNU Go
 * asks for only a few sizes, over and over. */
typedef struct block {
    struct block *next;
    int size_class;
} block;

static struct heap {
    size_t used;
    block *unused[SIZE_CLASSES];
    _Alignas(HEADER) char bytes[HEAP_SIZE];
} *heap;

typedef struct {
    char *bytes;
    size_t size;
} copy;

static copy kept_heap;

static void *must(void *memory) {
    if (!memory)
        gke_guard_fail("GNU Go is out of memory");
    return memory;
}

/* Makes GNU Go what it was when the library was loaded. */
void gnulink_reset(void) {
    if (!heap)
        heap = calloc(1, sizeof *heap);
    must(gke_globals_reset() ? heap : NULL);
    memset(heap, 0, offsetof(struct heap, bytes) + heap->used);
}

void gnulink_keep(void *unused) {
    (void)unused;
    size_t size = offsetof(struct heap, bytes) + heap->used;
    must(gke_globals_keep() ? heap : NULL);
    if (size != kept_heap.size)
        kept_heap = (copy){must(realloc(kept_heap.bytes, size)), size};
    memcpy(kept_heap.bytes, heap, size);
}

void gnulink_resume(void) {
    if (offsetof(struct heap, bytes) + heap->used > kept_heap.size)
        memset((char *)heap + kept_heap.size, 0, offsetof(struct heap, bytes) + heap->used - kept_heap.size);
    gke_globals_resume();
    memcpy(heap, kept_heap.bytes, kept_heap.size);
}

/* Returns room for the transposition table. GNU Go empties that before every
 * move, so it is no part of the state. */
void *gnulink_cache(size_t bytes) {
    static copy cache;
    if (bytes != cache.size) {
        free(cache.bytes);
        cache = (copy){0};
        cache.bytes = must(malloc(bytes + CACHE_LINE));
        cache.size = bytes;
    }
    return cache.bytes + -(uintptr_t)cache.bytes % CACHE_LINE;
}

void *gnulink_malloc(size_t size) {
    int size_class = 5;
    must(size <= HEAP_SIZE - HEADER ? heap : NULL);
    while (((size_t)1 << size_class) < size + HEADER)
        size_class++;
    block *b = heap->unused[size_class];
    if (b) {
        heap->unused[size_class] = b->next;
    } else {
        size_t end = heap->used + ((size_t)1 << size_class);
        b = must(end <= HEAP_SIZE ? heap->bytes + heap->used : NULL);
        b->size_class = size_class;
        heap->used = end;
    }
    return (char *)b + HEADER;
}

static block *block_of(void *memory) { return (block *)((char *)memory - HEADER); }

void gnulink_free(void *memory) {
    if (!memory)
        return;
    block *b = block_of(memory);
    b->next = heap->unused[b->size_class];
    heap->unused[b->size_class] = b;
}

void *gnulink_calloc(size_t count, size_t size) {
    return memset(gnulink_malloc(count * size), 0, count * size);
}

void *gnulink_realloc(void *memory, size_t size) {
    size_t room = memory ? ((size_t)1 << block_of(memory)->size_class) - HEADER : 0;
    if (memory && size <= room)
        return memory;
    void *larger = gnulink_malloc(size);
    if (memory)
        memcpy(larger, memory, room);
    gnulink_free(memory);
    return larger;
}
