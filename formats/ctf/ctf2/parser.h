/*
 * What the parts of the CTF 2 front end share. sequence.c gives each object to fragments.c,
 * fields.c makes fields of the classes in it, and scopes.c finds their lengths, selectors and
 * roles.
 *
 * A function that returns false or NULL has set the parser's error.
 */
#ifndef CTF_CTF2_PARSER_H
#define CTF_CTF2_PARSER_H

#include "formats/ctf/vocabulary.h"

#include <json.h>

typedef struct {
    ctf_layout *layout;
    GError *error;       /* without its place */
    GHashTable *aliases; /* name -> ctf_field */
    GHashTable *clocks;  /* id -> ctfconv_clock */
    GHashTable *streams; /* id -> ctf_stream_layout */
    GHashTable *events;  /* "STREAM:ID" */
    bool has_preamble, has_trace_class;
} ctf2_parser;

#define ctf2_fail(parser, ...) ctfconv_fail(&(parser)->error, CTFCONV_ERROR_INPUT, __VA_ARGS__)

/* What a field's `declaration` points to, if it has a length or a selector. */
typedef struct {
    int origin;        /* a ctf_scope, or -1 to start where the field is */
    const char **path; /* NULL in it stands for the parent */
    size_t length;
    bool has_negative, has_huge; /* among its ranges: below 0, and above INT64_MAX */
} ctf2_location;

/* fragments.c */
bool ctf2_take_fragment(ctf2_parser *parser, json_object *object);

/* properties.c */

typedef bool (*ctf2_reader)(ctf2_parser *parser, json_object *value, void *result);

/* A list of these ends with one that has no name. */
typedef struct {
    const char *name;
    ctf2_reader read;
    size_t offset; /* of the result, in the caller's structure */
    bool is_required;
} ctf2_property;

/*
 * Reads an object's properties in the order of `lists`, which ends with NULL. Any other property is
 * an error. An error's message is prefixed with the property's name.
 */
bool ctf2_read_object(ctf2_parser *parser, json_object *object, const ctf2_property *const *lists,
                      void *results);
#define CTF2_LISTS(...) ((const ctf2_property *const[]){__VA_ARGS__, NULL})

bool ctf2_expect(ctf2_parser *parser, json_object *value, json_type type);
/* Sets `*index` to where the string is among `words`, which end with NULL. */
bool ctf2_choose(ctf2_parser *parser, json_object *value, const char *const *words, int *index);

/* Each is a ctf2_reader, for the type that its comment names. */
bool ctf2_read_unsigned(ctf2_parser *parser, json_object *value, void *result);   /* uint64_t */
bool ctf2_read_signed(ctf2_parser *parser, json_object *value, void *result);     /* int64_t */
bool ctf2_read_text(ctf2_parser *parser, json_object *value, void *result);       /* const char * */
bool ctf2_read_attributes(ctf2_parser *parser, json_object *value, void *result); /* const char * */
bool ctf2_read_later(ctf2_parser *parser, json_object *value, void *result); /* json_object * */
bool ctf2_read_extensions(ctf2_parser *parser, json_object *value, void *result); /* nothing */
bool ctf2_skip_text(ctf2_parser *parser, json_object *value, void *result);       /* nothing */

/* ranges.c */

/* Reads a set of ranges into a mapping, and notes in `signs` what kinds of number it has. */
bool ctf2_read_ranges(ctf2_parser *parser, json_object *value, ctfconv_mapping *mapping,
                      ctf2_location *signs);
/* Reads an enumeration's labels, or a bit map's flags. */
bool ctf2_read_mappings(ctf2_parser *parser, json_object *value, ctf_field *field);
bool ctf2_check_signs(ctf2_parser *parser, const ctf2_location *signs, bool is_signed);

/* fields.c: a ctf2_reader for a ctf_field *, which is then the caller's to change. */
bool ctf2_read_field(ctf2_parser *parser, json_object *value, void *result);

/* scopes.c */

/* Finds the sources of `scopes[which]`'s fields, and checks their roles. */
bool ctf2_complete_scope(ctf2_parser *parser, ctf_field *const *scopes, ctf_scope which,
                         bool has_clock);

#endif
