/* Has libtraceevent parse a format file, and answers questions about what it makes. */
#include "formats/ftrace/format.h"
#include "formats/ftrace/soundness.h"

#include "lib/print/template.h"

#include <pthread.h>

#define PRINT_LABEL "\nprint fmt: "

enum { LARGEST_FORMAT = 1 << 20 };

/* Its parser has static variables, which all conversions in a process share. */
static pthread_mutex_t parser_lock = PTHREAD_MUTEX_INITIALIZER;

struct tep_event *ftrace_parse_format(const ftrace_recording *recording, ctfconv_arena *arena,
                                      uint64_t id)
{
    const ftrace_format_file *file = g_hash_table_lookup(recording->formats, GUINT_TO_POINTER(id));
    g_autofree char *text = file && file->text.size <= LARGEST_FORMAT
                                ? ftrace_load_text(recording, file->text, NULL)
                                : NULL;
    char *label = text ? strstr(text, PRINT_LABEL) : NULL;
    if (!label)
        return NULL;
    pthread_mutex_lock(&parser_lock);

    struct tep_event *event = NULL;
    bool is_printable = false;
    if (ftrace_has_sound_fields(text, (size_t)(label + 1 - text))) {
        is_printable = ftrace_has_sound_print_format(text, label + strlen(PRINT_LABEL));
        if (!is_printable)
            memcpy(label + strlen(PRINT_LABEL), "\"\"\n", 4);
        struct tep_handle *handle =
            ctfconv_arena_adopt(arena, tep_alloc(), (GDestroyNotify)tep_free);
        tep_set_long_size(handle, (int)recording->layout.long_size);
        tep_parse_format(handle, &event, text, strlen(text), file->system);
    }
    pthread_mutex_unlock(&parser_lock);
    if (event && !is_printable)
        event->flags |= (int)TEP_EVENT_FL_FAILED;
    /* The counts are only set once a list has been read to its end. */
    return event && event->format.nr_common > 0 &&
                   (event->format.nr_fields > 0 || !event->format.fields)
               ? event
               : NULL;
}

const struct tep_print_arg *ftrace_without_casts(const struct tep_print_arg *argument)
{
    while (argument && argument->type == TEP_PRINT_TYPE)
        argument = argument->typecast.item;
    return argument;
}

const struct tep_format_field *ftrace_field_of(struct tep_event *event,
                                               const struct tep_print_arg *argument)
{
    const char *name = NULL;
    switch (argument ? argument->type : TEP_PRINT_NULL) {
    case TEP_PRINT_DYNAMIC_ARRAY:
    case TEP_PRINT_DYNAMIC_ARRAY_LEN:
        return argument->dynarray.field;
    case TEP_PRINT_FIELD:
        name = argument->field.name;
        break;
    case TEP_PRINT_STRING:
        name = argument->string.string;
        break;
    case TEP_PRINT_BITMASK:
    case TEP_PRINT_CPUMASK:
        name = argument->bitmask.bitmask;
        break;
    default:
        break;
    }
    return name ? tep_find_any_field(event, name) : NULL;
}

bool ftrace_is_choice(const struct tep_print_arg *argument)
{
    return argument && argument->type == TEP_PRINT_OP && argument->op.op[0] == '?' &&
           argument->op.right && argument->op.right->type == TEP_PRINT_OP;
}

typedef enum { USED_AS_TEXT = 1, USED_AS_BYTES = 2 } usage;

static usage usage_in(const struct tep_format_field *field, const struct tep_print_arg *argument,
                      bool is_printed_as_text)
{
    argument = ftrace_without_casts(argument);
    if (!argument)
        return 0;
    if (ftrace_is_choice(argument))
        return usage_in(field, argument->op.right->op.left, is_printed_as_text) |
               usage_in(field, argument->op.right->op.right, is_printed_as_text);
    switch (argument->type) {
    case TEP_PRINT_OP:
        return usage_in(field, argument->op.left, false) |
               usage_in(field, argument->op.right, false);
    case TEP_PRINT_HEX:
    case TEP_PRINT_HEX_STR:
        return usage_in(field, argument->hex.field, false);
    case TEP_PRINT_INT_ARRAY:
        return usage_in(field, argument->int_array.field, false);
    case TEP_PRINT_DYNAMIC_ARRAY_LEN:
        return 0;
    default:
        is_printed_as_text &=
            argument->type != TEP_PRINT_BITMASK && argument->type != TEP_PRINT_CPUMASK;
        return ftrace_field_of(field->event, argument) != field ? 0
               : is_printed_as_text                             ? USED_AS_TEXT
                                                                : USED_AS_BYTES;
    }
}

bool ftrace_is_text(const struct tep_format_field *field)
{
    const struct tep_event *event = field->event;
    usage found = 0;
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    if (!(event->flags & TEP_EVENT_FL_FAILED)) {
        const struct tep_print_arg *argument = event->print_fmt.args;
        for (const printf_piece *piece = printf_split(arena, event->print_fmt.format);
             piece->conversion.letter; piece++) {
            for (int left = printf_stars(&piece->conversion); left >= 0 && argument; left--) {
                found |= usage_in(field, argument, piece->conversion.letter == 's');
                argument = argument->next;
            }
        }
    }
    bool is_char = strstr(field->type, "char") && !strstr(field->type, "unsigned");
    return found & USED_AS_TEXT || (!found && is_char);
}
