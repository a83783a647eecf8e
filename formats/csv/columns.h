/* The columns of a class's table, and the steps that print one of its rows. */
#ifndef CSV_COLUMNS_H
#define CSV_COLUMNS_H

#include "lib/print/builder.h"

typedef struct {
    times_form time;
    escape_style escape;
    bool guards; /* against formulas */
} csv_style;

/* Returns the header, with its line's end. The caller frees it. */
char *csv_compile_row(print_builder *builder, const ctfconv_event_class *class,
                      const csv_style *style);

#endif
