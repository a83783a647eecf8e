/* A message's length always takes four bytes, so that it can be filled in afterwards. */
#include "formats/perfetto/proto.h"

#include "lib/print/digits.h"

void proto_varint(ctfconv_buffer *to, uint64_t value)
{
    char *out = ctfconv_buffer_reserve(to, DIGITS_ROOM);
    to->length += (size_t)(digits_varint(out, value) - out);
}

void proto_tag(ctfconv_buffer *to, unsigned field, proto_wire wire)
{
    proto_varint(to, field << 3 | wire);
}

void proto_number(ctfconv_buffer *to, unsigned field, uint64_t value)
{
    proto_tag(to, field, WIRE_VARINT);
    proto_varint(to, value);
}

void proto_text(ctfconv_buffer *to, unsigned field, const char *text, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    proto_tag(to, field, WIRE_SIZED);
    proto_varint(to, strlen(valid));
    ctfconv_buffer_append(to, valid, strlen(valid));
}

size_t proto_open(ctfconv_buffer *to, unsigned field)
{
    proto_tag(to, field, WIRE_SIZED);
    ctfconv_buffer_append(to, "\0\0\0", 4);
    return to->length;
}

void proto_close(ctfconv_buffer *to, size_t opened)
{
    uint32_t length = GUINT32_TO_LE(digits_wide_varint(to->length - opened));
    memcpy(to->data + opened - sizeof length, &length, sizeof length);
}

size_t proto_open_packet(ctfconv_buffer *to, unsigned flags)
{
    size_t packet = proto_open(to, TRACE_PACKET);
    proto_number(to, PACKET_SEQUENCE, THE_SEQUENCE);
    if (flags)
        proto_number(to, PACKET_FLAGS, flags);
    return packet;
}
