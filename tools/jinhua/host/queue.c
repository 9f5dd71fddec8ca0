#include "host/queue.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/file.h"

bool queue_open(struct queue *queue, struct error *error)
{
    *queue = (struct queue){.lock = PTHREAD_MUTEX_INITIALIZER, .descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    return queue->descriptor >= 0 || file_failed("eventfd", error);
}

void queue_free(struct queue *queue)
{
    close(queue->descriptor);
    buffer_free(&queue->bytes);
}

void queue_add(struct queue *queue, const void *bytes, size_t length)
{
    pthread_mutex_lock(&queue->lock);
    buffer_add(&queue->bytes, bytes, length);
    eventfd_write(queue->descriptor, 1);
    pthread_mutex_unlock(&queue->lock);
}

void queue_close(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->is_closed = true;
    eventfd_write(queue->descriptor, 1);
    pthread_mutex_unlock(&queue->lock);
}

bool queue_take(struct queue *queue, struct buffer *out)
{
    pthread_mutex_lock(&queue->lock);
    eventfd_t count = 0;
    eventfd_read(queue->descriptor, &count);
    buffer_add(out, queue->bytes.data, queue->bytes.length);
    buffer_clear(&queue->bytes);
    bool is_open = !queue->is_closed;
    pthread_mutex_unlock(&queue->lock);
    return is_open;
}

void queue_wait(const struct queue *queue, int milliseconds)
{
    poll(&(struct pollfd){.fd = queue->descriptor, .events = POLLIN}, 1, milliseconds);
}
