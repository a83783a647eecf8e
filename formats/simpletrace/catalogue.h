/* Says what each id of a log stands for, and makes the event classes as they turn up. */
#ifndef SIMPLETRACE_CATALOGUE_H
#define SIMPLETRACE_CATALOGUE_H

#include "formats/simpletrace/declarations.h"
#include "formats/simpletrace/header.h"

/* The class that an event gets depends on its values, so that none loses a bit. */
typedef enum {
    SIMPLETRACE_AS_DECLARED,
    SIMPLETRACE_WIDENED,     /* a value doesn't fit its C type, so every integer has 64 bits */
    SIMPLETRACE_NARROW_HOST, /* version 1 on a 32-bit host cut a negative value short */
    SIMPLETRACE_READINGS,
} simpletrace_reading;

/* Arguments come in groups: integers of eight bytes, and then one that says its own size. */
typedef struct {
    uint32_t words;
    const ctfconv_type *sized; /* NULL in the last group */
} simpletrace_group;

/* A value fits its type if, with `bias` added, it has none of the `excess` bits. */
typedef struct {
    uint64_t bias, excess;
} simpletrace_range;

/* One way to take a record's arguments apart. It never changes once it is given out. */
typedef struct {
    const ctfconv_event_class *classes[SIMPLETRACE_READINGS];
    const ctfconv_member *arguments;
    size_t argument_count;
    const simpletrace_group *groups;
    const simpletrace_range *ranges; /* for each of the words */
    /* With no more than one string: their size but for its bytes, and where its count is. */
    uint64_t usual_size;
    uint32_t count_at, count_mask;
    bool is_drop;
} simpletrace_kind;

typedef struct simpletrace_catalogue simpletrace_catalogue;

/* `declarations` is NULL if there is no trace-events file. It all lives in `arena`. */
simpletrace_catalogue *simpletrace_catalogue_new(ctfconv_arena *arena,
                                                 const simpletrace_header *header,
                                                 const GPtrArray *declarations,
                                                 ctfconv_stream_class *stream_class);

void simpletrace_catalogue_map(simpletrace_catalogue *self, const simpletrace_record *mapping);

/* NULL unless the record's id is declared, and its arguments are the declared ones. */
const simpletrace_kind *simpletrace_catalogue_find(simpletrace_catalogue *self,
                                                   const simpletrace_record *record);

/*
 * For a record that the above refused, but that another follows: a kind that keeps its arguments as
 * they are. NULL if its id is unknown, or other records with that id were as declared; then it is
 * damaged. The first time that the declarations are at fault, sets `*fault`, which the caller
 * frees.
 */
const simpletrace_kind *simpletrace_catalogue_keep(simpletrace_catalogue *self,
                                                   const simpletrace_record *record, char **fault);

/* Whether the above would set `*fault`. */
bool simpletrace_catalogue_would_blame(simpletrace_catalogue *self,
                                       const simpletrace_record *record);
bool simpletrace_catalogue_knows(simpletrace_catalogue *self, uint64_t id);
bool simpletrace_catalogue_has_declarations(const simpletrace_catalogue *self);

#endif
