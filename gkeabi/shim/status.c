//go:build cgo && !gke_program

/*
 * gke_poll's table. Entering Go from a foreign thread takes tens of microseconds
 * and may wait for the garbage collector, so Go writes each status here ahead.
 *
 * A slot has two copies. The one writer fills the spare and then turns to it, so
 * a reader never waits, even for a writer that the system has put to sleep.
 */
#include <stdatomic.h>
#include <string.h>

#include "shim.h"

typedef struct Entry {
    GkeHandle handle;
    GkeJob job;
    GkeStatus status;
} Entry;

static struct {
    atomic_uint turn;
    Entry copies[2];
} slots[GKE_MAX_HANDLES];

void shim_store_status(int slot, GkeHandle handle, GkeJob job, const GkeStatus *status)
{
    unsigned next = atomic_load(&slots[slot].turn) + 1;
    Entry *spare = &slots[slot].copies[next % 2];
    spare->handle = handle;
    spare->job = job;
    memcpy(&spare->status, status, sizeof *status);
    atomic_store(&slots[slot].turn, next);
}

int32_t shim_load_status(GkeHandle handle, GkeJob job, GkeStatus *status)
{
    unsigned slot = handle % GKE_MAX_HANDLES, turn;
    Entry entry;
    do {
        turn = atomic_load(&slots[slot].turn);
        memcpy(&entry, &slots[slot].copies[turn % 2], sizeof entry);
        atomic_thread_fence(memory_order_acquire);
    } while (turn != atomic_load(&slots[slot].turn));

    if (handle == 0 || entry.handle != handle)
        return GKE_E_HANDLE;
    if (job == 0 || entry.job != job)
        return GKE_E_JOB;
    if (!status)
        return GKE_E_ARGUMENT;
    uint32_t size = status->size;
    if (size < 8 || size > GKE_MAX_STRUCT || size % 4 != 0)
        return GKE_E_SIZE;
    entry.status.size = size;
    memcpy(status, &entry.status, size < sizeof *status ? size : sizeof *status);
    return GKE_OK;
}
