/* Encodes the bodies of events, and the contexts of packets. */
#ifndef CTF_WRITE_ENCODE_H
#define CTF_WRITE_ENCODE_H

#include "lib/print/printer.h"

/* For each event it prints a body: a little-endian u32 count of bits, then those in whole bytes. */
printer *ctf_encoder_new(unsigned version);

enum { CTF_BODY_PREFIX = 4 };

static inline uint32_t ctf_body_bits(const void *body)
{
    return load_32(body, false);
}

/* With its prefix. */
static inline size_t ctf_body_size(const void *body)
{
    return CTF_BODY_PREFIX + ((size_t)ctf_body_bits(body) + 7) / 8;
}

/* A class with this id stands for the packets of its stream class: their context is its payload. */
#define CTF_CONTEXT_CLASS_ID UINT64_MAX

#endif
