#include "server/log.h"

#include <unistd.h>

#include "base/file.h"
#include "base/instant.h"
#include "server/work/thread.h"

enum { BACKLOG_MAX = 1 << 20, GATHER_MICROSECONDS = 10000, STOP_SECONDS = 2 };

static struct {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t filled;
    struct buffer backlog;
    size_t dropped;
    bool stopping;
    struct instant second; /* of the last line, with its text */
    struct instant_text stamp;
} state = {.lock = PTHREAD_MUTEX_INITIALIZER, .filled = PTHREAD_COND_INITIALIZER};

/* Swaps the empty buffer for the backlog. False once the log is stopped and all is written. */
static bool take_backlog(struct buffer *lines)
{
    pthread_mutex_lock(&state.lock);
    while (!state.backlog.length && !state.stopping)
        pthread_cond_wait(&state.filled, &state.lock);
    struct buffer empty = *lines;
    *lines = state.backlog;
    state.backlog = empty;
    if (state.dropped)
        buffer_printf(lines, "%s the log was read too slowly; lines dropped: %zu\n", state.stamp.text, state.dropped);
    state.dropped = 0;
    pthread_mutex_unlock(&state.lock);
    return lines->length > 0;
}

static void *write_lines(void *context)
{
    struct buffer lines = {0};
    while (take_backlog(&lines)) {
        file_write_all(STDERR_FILENO, lines.data, lines.length);
        buffer_clear(&lines);
        usleep(GATHER_MICROSECONDS);
    }
    buffer_free(&lines);
    return context;
}

void log_start(void)
{
    state.thread = thread_start("log", write_lines, NULL);
}

void log_stop(void)
{
    pthread_mutex_lock(&state.lock);
    state.stopping = true;
    pthread_cond_signal(&state.filled);
    pthread_mutex_unlock(&state.lock);
    struct timespec limit = time_after(STOP_SECONDS);
    if (pthread_timedjoin_np(state.thread, NULL, &limit) == 0)
        buffer_free(&state.backlog);
}

void log_line(const char *format, ...)
{
    struct instant second = {.seconds = instant_now().seconds};
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&state.lock);
    if (second.seconds != state.second.seconds) {
        state.second = second;
        state.stamp = instant_format(second);
    }
    if (state.backlog.length < BACKLOG_MAX) {
        buffer_add_text(&state.backlog, state.stamp.text);
        buffer_add_text(&state.backlog, " ");
        buffer_vprintf(&state.backlog, format, arguments);
        buffer_add_text(&state.backlog, "\n");
        pthread_cond_signal(&state.filled);
    } else {
        state.dropped++;
    }
    pthread_mutex_unlock(&state.lock);
    va_end(arguments);
}
