/*
 * The syntax tree of one top-level statement. The grammar accepts any statement in any body, and
 * most keywords as plain words: the code that gives them meaning can say better what is wrong.
 */
#ifndef CTF_TSDL_SYNTAX_H
#define CTF_TSDL_SYNTAX_H

#include <stdbool.h>
#include <stdint.h>

/* An offset in the text. */
typedef uint32_t tsdl_place;

/* Every node that can be in a list starts with its `next`. */
typedef struct {
    void *first, *last;
} tsdl_list;

typedef struct tsdl_value {
    struct tsdl_value *next;
    tsdl_place place;
    enum { TSDL_NUMBER, TSDL_STRING, TSDL_PATH } kind;
    bool is_negative;
    uint64_t magnitude;
    const char *text; /* a string's characters, or a path's words with dots between them */
} tsdl_value;

/* A number in two's complement. */
static inline uint64_t tsdl_bits(const tsdl_value *number)
{
    return number->is_negative ? -number->magnitude : number->magnitude;
}

typedef struct tsdl_enumerator {
    struct tsdl_enumerator *next;
    const char *label;
    const tsdl_value *lower, *upper; /* either may be NULL */
    tsdl_place place;
} tsdl_enumerator;

/* `*name[2][length]`, or `name : width`. */
typedef struct tsdl_declarator {
    struct tsdl_declarator *next;
    tsdl_place place;
    const char *name; /* NULL for padding */
    unsigned stars;
    tsdl_list lengths;
    const tsdl_value *width;
} tsdl_declarator;

typedef struct tsdl_statement tsdl_statement;

typedef struct tsdl_type {
    tsdl_place place;
    enum {
        TSDL_NAMED,  /* `unsigned long`, `struct name`, `variant name <tag>` */
        TSDL_BRACED, /* `integer { }` and the like, and blocks such as `event { }` */
        TSDL_STRUCT,
        TSDL_VARIANT,
        TSDL_ENUM,
    } kind;
    const char *name; /* its words, or NULL */
    const tsdl_statement *body;
    const tsdl_value *alignment, *tag;
    const struct tsdl_type *container;
    const tsdl_enumerator *enumerators;
    const struct ctf_field *known; /* in place of a body: what the same text made before */
} tsdl_type;

struct tsdl_statement {
    tsdl_statement *next;
    tsdl_place place;
    enum {
        TSDL_ASSIGNMENT,  /* `name = value`, or `name := type` */
        TSDL_DECLARATION, /* `type declarators` */
        TSDL_TYPEDEF, /* `typedef type declarators`; `name` is any words that begin the new name */
        TSDL_TYPEALIAS, /* `typealias type declarator := name` */
    } kind;
    const char *name;
    const tsdl_value *value;
    const tsdl_type *type;
    const tsdl_declarator *declarators;
};

#endif
