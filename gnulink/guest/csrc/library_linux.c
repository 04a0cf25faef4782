/* What else the C library keeps for a whole process. */
#include "guest.h"

#include <sys/resource.h>
#include <time.h>

static struct random_data generator;
static int32_t generator_state[32];
static char generator_busy;
static struct drand48_data generator48;
static char *next_token;
static struct tm broken_time;
static char time_text[64];
static clock_t clock_at_start;

char *wrap_program_invocation_name = "engine", *wrap_program_invocation_short_name = "engine";

void reset_library(void) {
    generator = (struct random_data){0}, generator48 = (struct drand48_data){0};
    initstate_r(1, (char *)generator_state, sizeof generator_state, &generator);
    generator_busy = 0, next_token = NULL;
    clock_at_start = clock();
    reset_getopt();
}

static void take_generator(void) {
    while (__atomic_test_and_set(&generator_busy, __ATOMIC_ACQUIRE))
        sched_yield();
}

long wrap_random(void) {
    int32_t number;
    take_generator();
    random_r(&generator, &number);
    __atomic_clear(&generator_busy, __ATOMIC_RELEASE);
    return number;
}
ALIAS(rand, random);

void wrap_srandom(unsigned seed) {
    take_generator();
    srandom_r(seed, &generator);
    __atomic_clear(&generator_busy, __ATOMIC_RELEASE);
}
ALIAS(srand, srandom);

char *wrap_initstate(unsigned seed, char *state, size_t size) {
    char *previous = (char *)(generator.state - 1);
    return initstate_r(seed, state, size, &generator) ? NULL : previous;
}

char *wrap_setstate(char *state) {
    char *previous = (char *)(generator.state - 1);
    return setstate_r(state, &generator) ? NULL : previous;
}

#define DRAW(name, type)                 \
    type wrap_##name(void) {             \
        type number;                     \
        name##_r(&generator48, &number); \
        return number;                   \
    }
DRAW(drand48, double)
DRAW(lrand48, long)
DRAW(mrand48, long)
void wrap_srand48(long seed) { srand48_r(seed, &generator48); }
unsigned short *wrap_seed48(unsigned short seed[3]) { return seed48_r(seed, &generator48), generator48.__old_x; }

char *wrap_strtok(char *text, const char *delimiters) { return text || next_token ? strtok_r(text, delimiters, &next_token) : NULL; }

struct tm *wrap_localtime(const time_t *time) { return localtime_r(time, &broken_time); }
struct tm *wrap_gmtime(const time_t *time) { return gmtime_r(time, &broken_time); }
char *wrap_asctime(const struct tm *time) { return asctime_r(time, time_text); }
char *wrap_ctime(const time_t *time) { return ctime_r(time, time_text); }
clock_t wrap_clock(void) { return clock() - clock_at_start; }

DO_NOTHING(setrlimit)
DO_NOTHING(setrlimit64)
DO_NOTHING(setpriority)
DO_NOTHING(nice)
DO_NOTHING(umask)
DO_NOTHING(setsid)
DO_NOTHING(setpgid)
DO_NOTHING(prctl)
DO_NOTHING(closefrom)
DO_NOTHING(close_range)
REFUSE(chroot, -1)
REFUSE(setuid, -1)
REFUSE(setgid, -1)
REFUSE(fork, -1)
REFUSE(vfork, -1)
REFUSE(daemon, -1)
REFUSE(popen, 0)
REFUSE(posix_spawn, ENOSYS)
REFUSE(posix_spawnp, ENOSYS)
REFUSE(execl, -1)
REFUSE(execle, -1)
REFUSE(execlp, -1)
REFUSE(execv, -1)
REFUSE(execve, -1)
REFUSE(execvp, -1)
REFUSE(execvpe, -1)
REFUSE(wait, -1)
REFUSE(waitpid, -1)
