#include "server/work/thread.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/instant.h"

enum { STACK_SIZE = 2 << 20 };

pthread_t thread_start(const char *name, void *(*run)(void *), void *context)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    int failure = pthread_create(&thread, &attributes, run, context);
    if (failure) {
        fprintf(stderr, "jinhuad: cannot start a thread: %s\n", strerror(failure));
        abort();
    }
    pthread_attr_destroy(&attributes);
    pthread_setname_np(thread, name);
    return thread;
}

void semaphore_wait(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0 && errno == EINTR)
        continue;
}

struct timespec time_after(double seconds)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    long long nanoseconds = time.tv_nsec + (long long)(seconds * NANOSECONDS);
    return (struct timespec){.tv_sec = time.tv_sec + nanoseconds / NANOSECONDS, .tv_nsec = nanoseconds % NANOSECONDS};
}
