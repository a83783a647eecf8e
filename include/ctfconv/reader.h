/* Gives a program the events of its inputs one at a time, merged by time. See examples/reader.c. */
#ifndef CTFCONV_READER_H
#define CTFCONV_READER_H

#include <ctfconv/conversion.h>

#pragma GCC visibility push(default)

typedef struct ctfconv_reader ctfconv_reader;

/*
 * Takes a conversion's inputs, and its settings for reading and selecting; it writes nothing. The
 * conversion must last until the reader is closed. Other threads decode ahead.
 */
ctfconv_reader *ctfconv_reader_open(ctfconv_conversion *conversion, GError **error);

/* NULL at the end. The event, and all that it points to but its class, last until the next call. */
const ctfconv_event *ctfconv_reader_next(ctfconv_reader *reader);

/* It may come before the end. The outcome and the error are as from ctfconv_convert(). */
ctfconv_outcome ctfconv_reader_close(ctfconv_reader *reader, GError **error);

#pragma GCC visibility pop

#endif
