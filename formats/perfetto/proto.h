/* The part of perfetto_trace.proto that is used, and ways to write it outside a print program. */
#ifndef PERFETTO_PROTO_H
#define PERFETTO_PROTO_H

#include <ctfconv/events.h>

/* clang-format off */
enum {
    TRACE_PACKET = 1,
    PACKET_FTRACE = 1, PACKET_TIME = 8, PACKET_SEQUENCE = 10, PACKET_EVENT = 11, PACKET_INTERNED = 12,
    PACKET_FLAGS = 13, PACKET_SYSTEM = 45, PACKET_TRACK = 60,
    TRACK_UUID = 1, TRACK_NAME = 2, TRACK_PROCESS = 3, TRACK_THREAD = 4, TRACK_PARENT = 5,
    PROCESS_ID = 1, PROCESS_NAME = 6, THREAD_PROCESS = 1, THREAD_ID = 2, THREAD_NAME = 5,
    EVENT_ARGUMENT = 4, EVENT_TYPE = 9, EVENT_NAME_ID = 10, EVENT_TRACK = 11,
    ARGUMENT_NAME_ID = 1, ARGUMENT_BOOLEAN = 2, ARGUMENT_UNSIGNED = 3, ARGUMENT_SIGNED = 4,
    ARGUMENT_DOUBLE = 5, ARGUMENT_STRING = 6, ARGUMENT_POINTER = 7, ARGUMENT_MEMBER = 11,
    ARGUMENT_ELEMENT = 12,
    INTERNED_EVENT_NAME = 2, INTERNED_ARGUMENT_NAME = 3, ENTRY_ID = 1, ENTRY_TEXT = 2,
    BUNDLE_CPU = 1, BUNDLE_EVENT = 2, FTRACE_TIME = 1, FTRACE_THREAD = 2, FTRACE_SWITCH = 4,
    SYSTEM_UTSNAME = 1, UTSNAME_SYSTEM = 1, UTSNAME_RELEASE = 3,
};
/* clang-format on */

enum { EVENT_BEGINS = 1, EVENT_ENDS = 2, EVENT_IS_INSTANT = 3 };
enum { STATE_IS_CLEARED = 1, STATE_IS_NEEDED = 2, THE_SEQUENCE = 1 };

typedef enum { WIRE_VARINT = 0, WIRE_DOUBLE = 1, WIRE_SIZED = 2 } proto_wire;

void proto_varint(ctfconv_buffer *to, uint64_t value);
void proto_tag(ctfconv_buffer *to, unsigned field, proto_wire wire);
void proto_number(ctfconv_buffer *to, unsigned field, uint64_t value);
void proto_text(ctfconv_buffer *to, unsigned field, const char *text, size_t length);

/* What is written between these two is the field's message. */
size_t proto_open(ctfconv_buffer *to, unsigned field);
void proto_close(ctfconv_buffer *to, size_t opened);
/* Opens a packet of the one sequence. */
size_t proto_open_packet(ctfconv_buffer *to, unsigned flags);

#endif
