#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t taken = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static volatile int forever = 1, *volatile nowhere;
static char *volatile leaked;

static void *sleep_long(void *unused) { return sleep(1000), unused; }
static void *wait_for_lock(void *unused) { return pthread_mutex_lock(&taken), unused; }
static void *read_input(void *unused) { return getchar(), unused; }
static void *leave(void *status) { exit(*(int *)status); }

static void *wait_for_nothing(void *unused) {
    pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&own);
    while (forever)
        pthread_cond_wait(&never, &own);
    return unused;
}

static void *churn(void *unused) {
    while (forever)
        free(leaked = malloc(100 + (size_t)clock() % 5000));
    return unused;
}

static pthread_t start(void *(*function)(void *), void *argument) {
    pthread_t thread;
    assert(pthread_create(&thread, NULL, function, argument) == 0);
    return thread;
}

static void make_a_mess(void) {
    pthread_mutex_lock(&taken);
    void *(*const chores[])(void *) = {sleep_long, wait_for_lock, wait_for_nothing, read_input, churn};
    for (int i = 0; i < 5; i++)
        pthread_detach(start(chores[i], NULL));
    for (int i = 0; i < 32; i++)
        leaked = memset(malloc(1 << 20), 1, 1 << 20);
    assert(fopen("../version.txt", "r"));
}

static int descend(int depth) {
    volatile char frame[1000] = {1};
    return depth ? descend(depth - 1) + frame[depth % 2] : 0;
}

#ifdef SIGALRM
static void wake_up(int number) { forever = number != SIGALRM; }
#endif

void misbehave(int how) {
    static int status = 9;
    switch (how) {
    case 100:
        exit(7);
    case 101:
        abort();
    case 102:
        assert(how != 102);
        break;
    case 103:
        make_a_mess();
        pthread_join(start(leave, &status), NULL);
        break;
    case 104:
        *nowhere = 1;
        break;
    case 105:
        descend(1 << 30);
        break;
    case 106:
        while (forever) {
        }
        break;
    case 107:
        descend(6000);
        free(leaked = strdup("freed twice"));
        free(leaked);
        assert(system("echo started") == -1);
#ifdef SIGALRM
        signal(SIGALRM, wake_up);
        for (ualarm(1000, 0); forever;) {
        }
        forever = 1;
#endif
        break;
    }
}
