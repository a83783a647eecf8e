/* An expression as it applies to the events of one class. */
#ifndef SELECT_CONDITION_H
#define SELECT_CONDITION_H

#include "lib/select/expression.h"

typedef struct condition condition;

struct condition {
    bool (*holds)(const condition *self, const ctfconv_event *event);
};

/* What a condition comes to if it doesn't depend on the event. */
extern const condition condition_always, condition_never;

/* A test of a field that the class lacks, or whose type doesn't suit the test, is false. */
const condition *condition_compile(ctfconv_arena *arena, const expression *source,
                                   const ctfconv_event_class *class);

/* The rest is for checking an expression. */

/*
 * "packet", "context" or "fields" may come first, as in JSON. Otherwise the payload is tried first.
 */
model_path condition_find_field(ctfconv_arena *arena, const operand *field,
                                const ctfconv_event_class *class);

typedef enum {
    FIT_NO_FIELD,
    FIT_NO_TYPE,  /* the test makes no sense for the field's type */
    FIT_NO_LABEL, /* the field's enumeration has no such label */
    FIT_WELL,
} condition_fit;

/* For a test that has operands. */
condition_fit condition_check(ctfconv_arena *arena, const expression *test,
                              const ctfconv_event_class *class);

#endif
