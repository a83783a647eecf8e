/* A growing run of bytes that is written in place. */
#include <ctfconv/events.h>
#include <string.h>

char *ctfconv_buffer_reserve(ctfconv_buffer *buffer, size_t size)
{
    if (!buffer->data || size > buffer->capacity - buffer->length) {
        buffer->capacity = MAX(buffer->length + size + 1, 2 * buffer->capacity);
        buffer->data = g_realloc(buffer->data, buffer->capacity);
    }
    return buffer->data + buffer->length;
}

void ctfconv_buffer_append(ctfconv_buffer *buffer, const void *data, size_t size)
{
    memcpy(ctfconv_buffer_reserve(buffer, size), data, size);
    buffer->length += size;
}
