/* libtraceevent trusts its input, so it is only given text that has the shape of the kernel's. */
#include "formats/ftrace/format.h"

#include "lib/print/template.h"

#include <pthread.h>

#define PRINT_LABEL "\nprint fmt: "

enum { LARGEST_FORMAT = 1 << 20, MOST_NESTING = 1000 };

/* Its parser has static variables, which all conversions in a process share. */
static pthread_mutex_t parser_lock = PTHREAD_MUTEX_INITIALIZER;

static bool has_sound_fields(const char *text, size_t size)
{
    static const char pattern[] =
        "\\Aname: [\\w.:-]+\nID: \\d+\nformat:\n"
        "(?:(?:\tfield(?: special)?:[\\w *]*+(?:\\(\\([\\w ()]*\\)\\)[\\w *]*+)?(?:\\[[\\w "
        "()+*/<>,-]*+\\][\\w ]*+)*+;"
        "\toffset:\\d{1,8};\tsize:\\d{1,8};(?:\tsigned:\\d;)?\n)*+\n?){2}\\z";
    static GRegex *compiled;
    compiled = compiled ?: g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *copy = g_strndup(text, size);
    return g_str_is_ascii(copy) &&
           g_regex_match_full(compiled, text, (gssize)size, 0, 0, NULL, NULL);
}

/* Passes over a literal that starts at `at`. NULL if it has no end. */
static const char *end_of_literal(const char *at)
{
    for (char quote = *at++; *at != quote; at += *at == '\\' && at[1] ? 2 : 1) {
        if (!*at)
            return NULL;
    }
    return at;
}

static size_t word_length(const char *at)
{
    return strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
}

/* The parser works out the constants in these, without looking for a divisor of zero. */
static bool opens_constants(const char *text, const char *opener)
{
    while (opener > text && opener[-1] == ' ')
        opener--;
    const char *name = opener;
    while (name > text && (g_ascii_isalnum(name[-1]) || name[-1] == '_'))
        name--;
    return g_str_has_prefix(name, "__print_hex") || g_str_has_prefix(name, "__print_array");
}

static bool is_safe_divisor(const char *text)
{
    return g_regex_match_simple("\\A *(?:[1-9]\\d{0,8}|sizeof\\([a-z0-9 ]+\\)) *[,)]", text,
                                G_REGEX_RAW, 0);
}

/* The parser takes for granted that what follows `->` is one of these. */
static GHashTable *list_fields(ctfconv_arena *arena, const char *start, const char *end)
{
    GHashTable *names = ctfconv_arena_names(arena);
    for (const char *at = start; (at = strstr(at, ";\toffset:")) && at < end; at++) {
        const char *last = at;
        if (last[-1] == ']')
            last = memrchr(start, '[', (size_t)(last - start));
        while (last[-1] == ' ')
            last--;
        const char *first = last;
        while (g_ascii_isalnum(first[-1]) || first[-1] == '_')
            first--;
        g_hash_table_add(names, ctfconv_arena_copy(arena, first, (size_t)(last - first)));
    }
    return names;
}

static bool names_field(GHashTable *fields, const char *at)
{
    at += strspn(at, " ");
    g_autofree char *name = g_strndup(at, word_length(at));
    return g_hash_table_contains(fields, name);
}

/* Brackets and quotes must pair up. The parser recurses for each bracket and each operator. */
static bool has_sound_print_format(const char *text, GHashTable *fields)
{
    static const char openers[] = "([{", closers[] = ")]}";
    struct {
        char closer;
        unsigned depth; /* of the parser, at the opener */
        bool has_constants;
    } open[MOST_NESTING + 1] = {{0}}, *innermost = open;
    unsigned depth = 0;
    for (const char *at = text, *opener; *at && depth < MOST_NESTING; at++) {
        if (*at == '"' || *at == '\'') {
            if (!(at = end_of_literal(at)))
                return false;
        } else if ((opener = strchr(openers, *at))) {
            (++innermost)->closer = closers[opener - openers];
            innermost->depth = ++depth;
            innermost->has_constants =
                *at == '{' || innermost[-1].has_constants || opens_constants(text, at);
        } else if (strchr(closers, *at)) {
            if (*at != innermost->closer)
                return false;
            depth = innermost--->depth;
        } else if ((strchr("/%", *at) && innermost->has_constants && !is_safe_divisor(at + 1)) ||
                   (g_str_has_prefix(at, "->") && !names_field(fields, at + 2)) ||
                   !(g_ascii_isprint(*at) || g_ascii_isspace(*at))) {
            return false;
        } else {
            depth =
                *at == ',' ? innermost->depth : depth + (strchr("+-*/%&|^<>=!~?:", *at) != NULL);
        }
    }
    return *text == '"' && innermost == open && depth < MOST_NESTING;
}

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
    g_autoptr(ctfconv_arena) names = ctfconv_arena_new();
    struct tep_event *event = NULL;
    bool is_printable = false;
    if (has_sound_fields(text, (size_t)(label + 1 - text))) {
        is_printable =
            has_sound_print_format(label + strlen(PRINT_LABEL), list_fields(names, text, label));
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
