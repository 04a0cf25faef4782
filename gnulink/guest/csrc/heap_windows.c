/* The program has a heap of its own, which is destroyed when it ends. */
#include "guest.h"

static HANDLE heap;

int prepare_heap(void) { return (heap = HeapCreate(0, 0, 0)) != NULL; }

void release_heap(void) {
    if (heap)
        HeapDestroy(heap);
    heap = NULL;
}

/* Windows ends a process that frees a block twice, or into the wrong heap. So a seal
 * goes before each, and free ignores a block that has none. */
typedef struct {
    uintptr_t seal, size;
} header;

static uintptr_t seal_of(const header *h) { return ~(uintptr_t)h; }
static header *header_of(void *block) { return block && ((header *)block)[-1].seal == seal_of((header *)block - 1) ? (header *)block - 1 : NULL; }
static size_t with_header(size_t size) { return size < SIZE_MAX / 2 ? size + sizeof(header) : SIZE_MAX / 2; }

static void *sealed(header *h, size_t size) {
    if (!h)
        return errno = ENOMEM, NULL;
    *h = (header){seal_of(h), size};
    return h + 1;
}

void *wrap_malloc(size_t size) { return sealed(HeapAlloc(heap, 0, with_header(size)), size); }
size_t wrap__msize(void *block) { return header_of(block) ? header_of(block)->size : 0; }

void *wrap_calloc(size_t count, size_t size) {
    return __builtin_mul_overflow(count, size, &size) ? sealed(NULL, 0) : sealed(HeapAlloc(heap, HEAP_ZERO_MEMORY, with_header(size)), size);
}

void wrap_free(void *block) {
    header *h = header_of(block);
    if (h) {
        h->seal = 0;
        HeapFree(heap, 0, h);
    }
}

void *wrap_realloc(void *block, size_t size) {
    header *h = header_of(block);
    if (!h)
        return block ? sealed(NULL, 0) : wrap_malloc(size);
    if (!size)
        return wrap_free(block), NULL;
    h->seal = 0;
    header *moved = HeapReAlloc(heap, 0, h, with_header(size));
    if (!moved)
        h->seal = seal_of(h);
    return sealed(moved, size);
}

wchar_t *wrap__wcsdup(const wchar_t *text) {
    wchar_t *copy = wrap_calloc(wcslen(text) + 1, sizeof *text);
    return copy ? wcscpy(copy, text) : NULL;
}

/* The block's own address lies before the aligned one. */
void *wrap__aligned_malloc(size_t size, size_t alignment) {
    alignment = alignment > sizeof(void *) ? alignment : sizeof(void *);
    char *block = size < SIZE_MAX - alignment ? wrap_malloc(size + alignment) : NULL;
    if (!block)
        return NULL;
    void **aligned = (void **)(((uintptr_t)block + alignment) & -alignment);
    aligned[-1] = block;
    return aligned;
}

void wrap__aligned_free(void *aligned) { wrap_free(aligned ? ((void **)aligned)[-1] : NULL); }

void *wrap__aligned_realloc(char *aligned, size_t size, size_t alignment) {
    char *moved = wrap__aligned_malloc(size, alignment);
    if (moved && aligned) {
        char *block = ((char **)aligned)[-1];
        size_t had = wrap__msize(block) - (size_t)(aligned - block);
        memcpy(moved, aligned, had < size ? had : size);
        wrap_free(block);
    }
    return moved;
}

static void free_pages(void *memory, size_t unused) { (void)unused, VirtualFree(memory, 0, MEM_RELEASE); }

void *WINAPI wrap_VirtualAlloc(void *address, SIZE_T size, DWORD type, DWORD protection) {
    void *memory = VirtualAlloc(address, size, type, protection);
    if (memory && (!address || type & MEM_RESERVE))
        hold(free_pages, memory, 0);
    return memory;
}

BOOL WINAPI wrap_VirtualFree(void *memory, SIZE_T size, DWORD type) {
    if (type & MEM_RELEASE)
        drop(free_pages, memory);
    return VirtualFree(memory, size, type);
}
