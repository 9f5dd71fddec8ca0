/* A queue between the threads of `jinhua host`, which poll() can wait for. Adding to it never blocks. */
#ifndef JINHUA_TOOL_HOST_QUEUE_H
#define JINHUA_TOOL_HOST_QUEUE_H

#include <pthread.h>

#include "base/error.h"

struct queue {
    pthread_mutex_t lock;
    struct buffer bytes;
    bool is_closed;
    int descriptor; /* readable after an addition or the closing, until the next queue_take */
};

bool queue_open(struct queue *queue, struct error *error);
void queue_free(struct queue *queue);

void queue_add(struct queue *queue, const void *bytes, size_t length);

/* Tells the reader that no more will come. */
void queue_close(struct queue *queue);

/* Appends all that is in the queue, and says whether more may come. */
bool queue_take(struct queue *queue, struct buffer *out);

/* Waits until the descriptor is readable, or for that long unless it is negative. */
void queue_wait(const struct queue *queue, int milliseconds);

#endif
