/* What hazards.c shares with the hazards of one system. */
#ifndef HAZARDS_H
#define HAZARDS_H

#include "portable.h"

/* `before` runs before the library is loaded, `after` once it has done a job. */
typedef struct Hazard {
    const char *name;
    void (*before)(void);
    void (*after)(void);
} Hazard;

extern const Hazard system_hazards[]; /* ends with an empty one */
extern const char *library_path;
extern Library library;

/* Runs a job on this thread. The probe and the plain library do the chore, and
 * any other engine thinks of a move. */
void work(const Library *in, const char *chore);

/* Makes a call while the thread that it is given does a chore that waits for it. */
void while_in_go(const char *verb, void (*call)(Thread));

/* Calls into a copy of the library from within the library. */
void nest(void);

/* The lowest address of this thread's stack that may be used. */
char *stack_end(void);

/* Tells the test that the next call is the one that may hang. */
#define announce() say("calling")

#endif
