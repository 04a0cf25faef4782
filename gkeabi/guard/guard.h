/* What C code may call while guard.Call runs it. An engine needs neither; one
 * that wants them copies these two declarations. */
#ifndef GKE_GUARD_H
#define GKE_GUARD_H

#ifdef __cplusplus
extern "C" {
#endif

/* Ends the call if its context has ended, and otherwise returns at once. */
void gke_guard_poll(void);

/* Ends the call with an error that holds the message. */
void gke_guard_fail(const char *message) __attribute__((noreturn));

#ifdef __cplusplus
}
#endif

#endif
