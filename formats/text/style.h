/* What the text output's options come to, and the compiler for each tool's text. */
#ifndef TEXT_STYLE_H
#define TEXT_STYLE_H

#include "lib/print/printer.h"

#include <ctfconv/format.h>

#define TEXT_RESET "\033[0m"

/* In the order of the words that --names and --fields take. */
typedef enum {
    TEXT_NAME_PAYLOAD = 1 << 0,
    TEXT_NAME_CONTEXT = 1 << 1,
    TEXT_NAME_SCOPE = 1 << 2,
    TEXT_NAME_HEADER = 1 << 3,
} text_names;

typedef enum {
    TEXT_FIELD_TRACE = 1 << 0,
    TEXT_FIELD_HOSTNAME = 1 << 1,
    TEXT_FIELD_DOMAIN = 1 << 2,
    TEXT_FIELD_PROCNAME = 1 << 3,
    TEXT_FIELD_VPID = 1 << 4,
    TEXT_FIELD_LOG_LEVEL = 1 << 5,
    TEXT_FIELD_EMF = 1 << 6,
} text_fields;

typedef struct {
    unsigned names, fields;
    times_style times;
    bool has_cycles, has_delta, has_colour, is_terminal;
} text_style;

/* Each is a print_compiler that takes a text_style. */
void text_compile_babeltrace(print_builder *builder, const ctfconv_event_class *class,
                             const void *style);
void text_compile_simpletrace(print_builder *builder, const ctfconv_event_class *class,
                              const void *style);
void text_compile_qemu_log(print_builder *builder, const ctfconv_event_class *class,
                           const void *style);
void text_compile_trace_cmd(print_builder *builder, const ctfconv_event_class *class,
                            const void *style);

/* Sets the heading that trace-cmd prints. */
void text_head_trace_cmd(ctfconv_output_setup *setup);

/* An event's message or, if it has none, its payload as simpletrace.py prints it. */
void text_put_message(print_builder *builder, const ctfconv_event_class *class, bool is_terminal,
                      bool is_decimal);

#endif
