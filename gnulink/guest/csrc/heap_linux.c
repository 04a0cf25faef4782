/* The program's blocks come from the C library's malloc. A map of the address space
 * marks them, so that they can all be freed. It also lets free ignore a block that is
 * not the program's, or no longer. */
#include "guest.h"

#include <malloc.h>
#include <sys/mman.h>
#include <wchar.h>

/* A region's marks are a byte for each grain: 0, or 1 more than the block's offset in it. */
enum { GRAIN = 16, REGION = 1 << 26, MARKS = REGION / GRAIN, REGIONS = (1LL << 47) / REGION };

typedef struct region {
    unsigned char marks[MARKS];
    struct region *next;
    uintptr_t number;
} region;

static region **regions, *in_use;

static void *zeros(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

int prepare_heap(void) { return regions || (regions = zeros(REGIONS * sizeof *regions)); }

static unsigned char *mark_of(const void *block) {
    uintptr_t address = (uintptr_t)block;
    region *r = address / REGION < REGIONS ? __atomic_load_n(&regions[address / REGION], __ATOMIC_ACQUIRE) : NULL;
    return r ? &r->marks[address % REGION / GRAIN] : NULL;
}

static void add_region(uintptr_t number) {
    region *r;
    lock();
    if (number < REGIONS && !regions[number] && (r = zeros(sizeof *r))) {
        r->number = number, r->next = in_use;
        in_use = r;
        __atomic_store_n(&regions[number], r, __ATOMIC_RELEASE);
    }
    unlock();
}

void *own(void *block) {
    if (block && !mark_of(block))
        add_region((uintptr_t)block / REGION);
    unsigned char *mark = block ? mark_of(block) : NULL;
    if (mark)
        *mark = 1 + (uintptr_t)block % GRAIN;
    return block;
}

static int disown(const void *block) {
    unsigned char *mark = mark_of(block);
    if (!mark || *mark != 1 + (uintptr_t)block % GRAIN)
        return 0;
    *mark = 0;
    return 1;
}

void release_heap(void) {
    for (region *r; (r = in_use); munmap(r, sizeof *r)) {
        for (size_t i = 0; i < MARKS; i++) {
            uint64_t eight;
            if (i % 8 == 0 && (memcpy(&eight, &r->marks[i], 8), !eight))
                i += 7;
            else if (r->marks[i])
                free((void *)(r->number * REGION + i * GRAIN + r->marks[i] - 1));
        }
        regions[r->number] = NULL;
        in_use = r->next;
    }
}

/* No two blocks may start in one grain, whatever malloc the host has chosen. */
static size_t padded(size_t size) { return size < GRAIN ? GRAIN : size; }

void *wrap_malloc(size_t size) { return own(malloc(padded(size))); }
void *wrap_memalign(size_t alignment, size_t size) { return own(memalign(alignment, padded(size))); }
ALIAS(aligned_alloc, memalign);
void *wrap_valloc(size_t size) { return wrap_memalign(4096, size); }
int wrap_posix_memalign(void **block, size_t alignment, size_t size) { return (*block = wrap_memalign(alignment, size)) ? 0 : ENOMEM; }

void *wrap_calloc(size_t count, size_t size) {
    return __builtin_mul_overflow(count, size, &size) ? errno = ENOMEM, NULL : own(calloc(1, padded(size)));
}

void wrap_free(void *block) {
    if (disown(block))
        free(block);
}

void *wrap_realloc(void *block, size_t size) {
    if (block && !size)
        return wrap_free(block), NULL;
    disown(block);
    void *moved = realloc(block, padded(size));
    if (!moved)
        own(block);
    return own(moved);
}

void *wrap_reallocarray(void *block, size_t count, size_t size) {
    return __builtin_mul_overflow(count, size, &size) ? errno = ENOMEM, NULL : wrap_realloc(block, size);
}

/* These allocate inside the C library. */

char *wrap_strndup(const char *text, size_t size) { return own(strndup(text, size)); }
wchar_t *wrap_wcsdup(const wchar_t *text) { return own(wcsdup(text)); }

ssize_t wrap_getdelim(char **line, size_t *size, int delimiter, FILE *file) {
    disown(*line);
    ssize_t length = getdelim(line, size, delimiter, file);
    own(*line);
    return length;
}
ALIAS(__getdelim, getdelim);
ssize_t wrap_getline(char **line, size_t *size, FILE *file) { return wrap_getdelim(line, size, '\n', file); }

int wrap_vasprintf(char **text, const char *format, va_list list) {
    int length = vasprintf(text, format, list);
    if (length >= 0)
        own(*text);
    return length;
}

int wrap_asprintf(char **text, const char *format, ...) { VARIADIC(format, wrap_vasprintf(text, format, list)); }

static void unmap(void *memory, size_t size) { munmap(memory, size); }
static size_t pages(size_t size) { return (size + 4095) & -(size_t)4096; }

void *wrap_mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset) {
    void *memory = mmap(address, size, protection, flags, file_of(fd), offset);
    if (memory != MAP_FAILED) {
        drop_range(unmap, memory, pages(size));
        hold(unmap, memory, pages(size));
    }
    return memory;
}
ALIAS(mmap64, mmap);

int wrap_munmap(void *memory, size_t size) {
    drop_range(unmap, memory, pages(size));
    return munmap(memory, size);
}

void *wrap_mremap(void *memory, size_t size, size_t new_size, int flags, void *address) {
    drop_range(unmap, memory, pages(size));
    void *moved = mremap(memory, size, new_size, flags, address);
    hold(unmap, moved == MAP_FAILED ? memory : moved, pages(moved == MAP_FAILED ? size : new_size));
    return moved;
}

REFUSE(sbrk, -1)
DO_NOTHING(mallopt)
DO_NOTHING(mlockall)
