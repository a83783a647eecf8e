/* Renders AsciiFormat entries, with the strings of a program or of a list. Any thread may. */
#ifndef RING_MESSAGES_H
#define RING_MESSAGES_H

#include "lib/symbols/program.h"
#include "lib/symbols/table.h"

typedef struct ring_messages ring_messages;

/* Either source may be NULL. The result lives as long as `arena`. */
ring_messages *ring_messages_new(ctfconv_arena *arena, const symbols_program *program,
                                 symbols_table *list);

/* Appends the message, less one final line feed. False if the format is unknown. */
bool ring_render(ring_messages *self, uint64_t format, const ctfconv_slot *arguments, size_t count,
                 ctfconv_buffer *to);

#endif
