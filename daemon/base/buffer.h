/* Bytes that grow at the end. Zero is an empty buffer; once `data` is set, a NUL follows it. */
#ifndef JINHUA_BASE_BUFFER_H
#define JINHUA_BASE_BUFFER_H

#include <stdarg.h>
#include <stddef.h>

struct buffer {
    char *data;
    size_t length, capacity;
};

/* Room for `extra` bytes at the end; buffer_resize then says how many were written. */
char *buffer_room(struct buffer *buffer, size_t extra);
void buffer_resize(struct buffer *buffer, size_t length);

void buffer_add(struct buffer *buffer, const void *bytes, size_t length);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_printf(struct buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

/* The content as a string, even when empty. */
const char *buffer_text(const struct buffer *buffer);

void buffer_drop_front(struct buffer *buffer, size_t length);
void buffer_clear(struct buffer *buffer);
void buffer_free(struct buffer *buffer);

/* Empties the buffer and returns its content, for the caller to free. */
char *buffer_take(struct buffer *buffer);

#endif
