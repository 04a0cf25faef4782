/*
 * Three revisions of the interface, chosen by REVISION. 1 is the header that
 * this is compiled with. 0 and 2 are made up: one has shorter structs, and the
 * other has grown in every way that gke.h allows.
 */
#include <stddef.h>

#include "gke.h"

typedef struct {
    GkeInfo base;
    int32_t rank;
} Info;

typedef struct {
    GkeRequest base;
    int32_t question;
} Request;

typedef struct {
    GkeResult base;
    int32_t answer; /* the question plus one */
} Result;

/* How much of each the revision knows. */
#define KNOWN(type, first_unknown_to_0) \
    (uint32_t)(REVISION == 0 ? offsetof(Gke##type, first_unknown_to_0) : REVISION == 1 ? sizeof(Gke##type) : sizeof(type))
#define INFO_SIZE KNOWN(Info, author)
#define REQUEST_SIZE KNOWN(Request, clock_main_ms)
#define RESULT_SIZE KNOWN(Result, label_count)

/* New in 2, besides the export gke_future. */
#define FUTURE_FEATURE "future"
enum { FUTURE_JOB = 5, FUTURE_MAP = 100, FUTURE_STONE = 4, FUTURE_OPTION = 7, FUTURE_HAS = 1 << 20 };
