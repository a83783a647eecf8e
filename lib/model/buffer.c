/* A growing run of bytes that is written in place. */
#include <ctfconv/events.h>

void ctfconv_buffer_grow(ctfconv_buffer *buffer, size_t size)
{
    buffer->capacity = MAX(buffer->length + size + 1, 2 * buffer->capacity);
    buffer->data = g_realloc(buffer->data, buffer->capacity);
}

void ctfconv_buffer_printf(ctfconv_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    ctfconv_buffer_append(buffer, text, strlen(text));
}
