#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

char *buffer_room(struct buffer *buffer, size_t extra)
{
    if (buffer->length + extra >= buffer->capacity) {
        buffer->data = grow(buffer->data, &buffer->capacity, buffer->length + extra + 1, 1);
        buffer->data[buffer->length] = '\0';
    }
    return buffer->data + buffer->length;
}

void buffer_resize(struct buffer *buffer, size_t length)
{
    buffer->length = length;
    if (buffer->data)
        buffer->data[length] = '\0';
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t length)
{
    char *room = buffer_room(buffer, length);
    if (length)
        memcpy(room, bytes, length);
    buffer_resize(buffer, buffer->length + length);
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *room = buffer_room(buffer, 0);
    size_t spare = buffer->capacity - buffer->length;
    int written = vsnprintf(room, spare, format, arguments);
    size_t length = written > 0 ? (size_t)written : 0;
    if (length >= spare)
        vsnprintf(buffer_room(buffer, length), length + 1, format, again);
    va_end(again);
    buffer_resize(buffer, buffer->length + length);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

void buffer_drop_front(struct buffer *buffer, size_t length)
{
    if (length)
        memmove(buffer->data, buffer->data + length, buffer->length - length);
    buffer_resize(buffer, buffer->length - length);
}

void buffer_clear(struct buffer *buffer)
{
    buffer_resize(buffer, 0);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

char *buffer_take(struct buffer *buffer)
{
    buffer_room(buffer, 0);
    char *data = buffer->data;
    *buffer = (struct buffer){0};
    return data;
}
