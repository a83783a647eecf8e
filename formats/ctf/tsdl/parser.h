/*
 * What the parts of the TSDL front end share. The work goes in this order:
 *
 * 1. lexer.l and grammar.y read one top-level statement at a time.
 * 2. blocks.c takes it at once, and types.c, scalars.c and compounds.c make fields of the types in
 * it.
 * 3. At the end, classes.c ties events to streams. Since a statement may rely on later ones, only
 *    then does references.c find lengths and tags, and roles.c find what fields mean.
 *
 * A function that returns false or NULL has set the parser's error.
 */
#ifndef CTF_TSDL_PARSER_H
#define CTF_TSDL_PARSER_H

#include "formats/ctf/layout.h"
#include "formats/ctf/text.h"
#include "formats/ctf/tsdl/keywords.h"
#include "formats/ctf/tsdl/syntax.h"

/* A pair of braces, or the whole file. */
typedef struct tsdl_scope {
    struct tsdl_scope *outer;
    GHashTable *types;   /* name -> ctf_field; made when first needed */
    GHashTable *members; /* of a structure or variant: the names declared so far */
    uint32_t identity;   /* of a structure; else 0 */
} tsdl_scope;

/* What a field's `declaration` points to. Copies of a field share it. */
typedef struct {
    tsdl_place place;
    const char *name;      /* of a member, with its underscore */
    const char *true_name; /* one that TSDL can't spell, from the comment before it; or NULL */
    const char *reference; /* the path to its length or tag */
    tsdl_place reference_place;
    uint32_t anchor;   /* the structure in which that path starts, if that is known */
    uint32_t identity; /* of a structure */
    const char *clock; /* the name of the one that an integer maps to */
    bool is_character;
    uint8_t width; /* of a `gcc_bitfield`, which so far has the size of its unit */
} tsdl_declaration;

typedef struct {
    tsdl_place place;
    bool has_id, has_stream_id;
    uint64_t id, stream_id;
    ctf_field *scopes[CTF_SCOPE_COUNT];
    const char *name, *emf_uri, *log_level_name;
    int64_t log_level;
    int header_type; /* of a stream of CTF 1.6: 1 or 2 */
} tsdl_class;

typedef struct {
    const ctf_text *text;
    bool is_draft; /* it is in the language of the 1.6 proposal */
    GPtrArray *notices;
    GHashTable *unknown; /* the attributes that have been warned of */
    GError *error;

    tsdl_place lexed;      /* how far the lexer has come */
    size_t fed;            /* how much text it has been given */
    ctfconv_arena *syntax; /* cleared between top-level statements */

    ctf_layout *layout;
    tsdl_scope *scope;
    uint32_t structure_count;
    bool has_trace;

    GPtrArray *streams, *events; /* of tsdl_class */
    GHashTable *clocks;          /* name -> ctfconv_clock */
    GHashTable *true_names;      /* the place of a statement -> the name in the comment before it */
    GHashTable *integers;        /* the whole text of one -> ctf_field */
} tsdl_parser;

/* parser.c */

/* Only the first error is kept. */
void tsdl_set_error(tsdl_parser *parser, tsdl_place place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
#define tsdl_fail(...) (tsdl_set_error(__VA_ARGS__), false)
#define tsdl_fail_null(...) (tsdl_set_error(__VA_ARGS__), NULL)
void tsdl_warn_unknown(tsdl_parser *parser, const tsdl_statement *attribute);

void tsdl_enter_scope(tsdl_parser *parser, tsdl_scope *scope);
void tsdl_leave_scope(tsdl_parser *parser);

static inline const tsdl_declaration *tsdl_declared(const ctf_field *field)
{
    return field->declaration;
}

/* A declaration that is this field's alone, and so can be changed. */
tsdl_declaration *tsdl_redeclare(tsdl_parser *parser, ctf_field *field, tsdl_place place);

/* lexer.l and grammar.y: call tsdl_take_statement() for each top-level statement. */
bool tsdl_read_statements(tsdl_parser *parser);

/* literals.c */

/* The characters between a literal's quotes, in the syntax arena. */
const char *tsdl_unquote(tsdl_parser *parser, const char *literal, size_t length);

/* attributes.c */

typedef bool (*tsdl_reader)(tsdl_parser *parser, const tsdl_statement *attribute, void *result);

/* A list of these ends with one that has no name. */
typedef struct {
    const char *name;
    tsdl_reader read;
    size_t offset; /* of the result, in the caller's structure */
    bool is_required;
} tsdl_attribute;

/* Sets a bit of `*given`, unless that is NULL, for each of `attributes` that the body has. */
bool tsdl_read_attributes(tsdl_parser *parser, const tsdl_type *braced,
                          const tsdl_attribute *attributes, void *results, unsigned *given);

/* Each is a tsdl_reader, for the type that its comment names. */
bool tsdl_read_unsigned(tsdl_parser *parser, const tsdl_statement *attribute,
                        void *result); /* uint64_t */
bool tsdl_read_signed(tsdl_parser *parser, const tsdl_statement *attribute,
                      void *result); /* int64_t */
bool tsdl_read_alignment(tsdl_parser *parser, const tsdl_statement *attribute,
                         void *result); /* uint32_t */
bool tsdl_read_boolean(tsdl_parser *parser, const tsdl_statement *attribute,
                       void *result); /* int */
bool tsdl_read_byte_order(tsdl_parser *parser, const tsdl_statement *attribute,
                          void *result);                                                 /* int */
bool tsdl_read_base(tsdl_parser *parser, const tsdl_statement *attribute, void *result); /* int */
bool tsdl_read_encoding(tsdl_parser *parser, const tsdl_statement *attribute,
                        void *result); /* int: is it text? */
bool tsdl_read_text(tsdl_parser *parser, const tsdl_statement *attribute,
                    void *result); /* const char * */
bool tsdl_read_uuid(tsdl_parser *parser, const tsdl_statement *attribute,
                    void *result); /* const char * */
bool tsdl_read_type(tsdl_parser *parser, const tsdl_statement *attribute,
                    void *result); /* ctf_field * */
bool tsdl_read_scope(tsdl_parser *parser, const tsdl_statement *attribute,
                     void *result); /* ctf_field * */

/* scalars.c */
ctf_field *tsdl_make_braced(tsdl_parser *parser, const tsdl_type *type);
ctf_field *tsdl_make_enumeration(tsdl_parser *parser, const tsdl_type *type);

/* compounds.c */
ctf_field *tsdl_make_compound(tsdl_parser *parser, const tsdl_type *type);

/* draft.c: what the 1.6 proposal has, and 1.8 lacks. */

bool tsdl_is_draft(const ctf_text *text);
/* `array { }`, `sequence { }` and `gcc_bitfield { }`. */
ctf_field *tsdl_make_draft_type(tsdl_parser *parser, const tsdl_type *type);
/* Makes an array a sequence that begins with its length. */
bool tsdl_give_length(tsdl_parser *parser, ctf_field *array, ctf_field *length);
/* Each is a tsdl_reader, of a block within a stream, for a tsdl_class. */
bool tsdl_read_draft_event(tsdl_parser *parser, const tsdl_statement *attribute, void *result);
bool tsdl_read_draft_packet(tsdl_parser *parser, const tsdl_statement *attribute, void *result);
ctf_field *tsdl_make_draft_packet_header(tsdl_parser *parser);
/* Gives a stream its built-in event header, and its events their classes for missing fields. */
void tsdl_add_draft_header(tsdl_parser *parser, ctf_stream_layout *stream, int header_type);
void tsdl_add_incomplete_class(tsdl_parser *parser, ctf_stream_layout *stream,
                               ctf_event_layout *event);

/* types.c */

/* Any field that these give is the caller's to change. */
ctf_field *tsdl_make_field(tsdl_parser *parser, const tsdl_type *type);
/* NULL, with no error, if no type has this name. */
const ctf_field *tsdl_find_type(const tsdl_parser *parser, const char *name);
ctf_field *tsdl_make_array(tsdl_parser *parser, ctf_field *element, const tsdl_value *length);
/* Calls `take` with the field of each of a statement's declarators. */
typedef bool (*tsdl_taker)(tsdl_parser *parser, const tsdl_declarator *declarator, ctf_field *field,
                           void *data);
bool tsdl_declare(tsdl_parser *parser, const tsdl_statement *statement, tsdl_taker take,
                  void *data);
/* Takes a typedef, a typealias, or a declaration that only names a type. */
bool tsdl_define(tsdl_parser *parser, const tsdl_statement *statement);
bool tsdl_check_name(tsdl_parser *parser, const tsdl_declarator *declarator);

/* Closes a compound, and checks it against the limits. */
ctf_field *tsdl_close(tsdl_parser *parser, ctf_field *field, tsdl_place place);

/* blocks.c */
bool tsdl_take_statement(tsdl_parser *parser, const tsdl_statement *statement);

/* classes.c */
bool tsdl_make_classes(tsdl_parser *parser);

/* references.c */

/* Notes the path to a field's length or tag, as it is written at this place. */
bool tsdl_refer(tsdl_parser *parser, ctf_field *field, const tsdl_value *path);
/* Finds the sources of the fields in `scopes[which]`, which may be in earlier scopes. */
bool tsdl_resolve(tsdl_parser *parser, ctf_field *const *scopes, ctf_scope which);
/* For a type that may never be used: checks the references that stay within it. */
bool tsdl_check_references(tsdl_parser *parser, ctf_field *field);

/* roles.c */

/* For times that name none: the only clock, or else one that counts nanoseconds. */
const ctfconv_clock *tsdl_default_clock(tsdl_parser *parser);
/* Gives a scope's fields their roles, and `*clock` the one that they use. */
bool tsdl_interpret(tsdl_parser *parser, ctf_field *field, ctf_scope scope,
                    const ctfconv_clock **clock);

#endif
