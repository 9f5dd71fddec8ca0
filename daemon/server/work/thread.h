/* Starting the daemon's threads. */
#ifndef JINHUA_SERVER_WORK_THREAD_H
#define JINHUA_SERVER_WORK_THREAD_H

#include <pthread.h>
#include <semaphore.h>
#include <time.h>

/* Like allocation, it aborts on failure. The name, of up to 15 bytes, is what top and perf show. */
pthread_t thread_start(const char *name, void *(*run)(void *), void *context);

void semaphore_wait(sem_t *semaphore);

/* That many seconds from now, as the timed waits take it. */
struct timespec time_after(double seconds);

#endif
