/*
 * All of libctfconv. Build with `pkg-config --cflags --libs ctfconv`.
 *
 * To read events, start at reader.h and value.h; to convert, at conversion.h; to add a format, at
 * format.h and plugin.h.
 */
#ifndef CTFCONV_CTFCONV_H
#define CTFCONV_CTFCONV_H

#include <ctfconv/plugin.h>
#include <ctfconv/reader.h>
#include <ctfconv/value.h>

#endif
