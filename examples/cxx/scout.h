/* Scout is a C++ engine. This header is all that Go sees of it. */
#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int size, threads;
    char stones[25 * 25]; /* 1 where there is one */
    char playable[25 * 25];
    int best; /* the answer: a point, or -1 to pass */
} scout_job;

void scout_think(scout_job *job);

#ifdef __cplusplus
}
#endif
