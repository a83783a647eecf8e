/* Reads a trace-events file, a line at a time. */
#include "formats/simpletrace/declarations.h"

#include "formats/simpletrace/c_syntax.h"
#include "lib/io/text.h"
#include "lib/print/conversion.h"

enum { LARGEST_FILE = 64 << 20 };

typedef struct {
    ctfconv_arena *arena;
    GPtrArray *declarations;
    const char *path;
    unsigned number;
    char *text; /* of the line, which is cut up as it is read */
    GError **error;

    bool is_disabled, is_vcpu, is_tcg;
    const char *name;
    GPtrArray *argument_names, *argument_types;
} line;

static bool fail(const line *self, const char *at, const char *cause)
{
    return ctfconv_fail(self->error, CTFCONV_ERROR_INPUT, "%s:%u:%td: %s", self->path, self->number,
                        at - self->text + 1, cause);
}

static bool is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

/* Trims `text`, and returns its last word, which may be empty. */
static char *last_word(char *text)
{
    char *word = strchr(g_strchomp(text), '\0');
    while (word > text && is_word_character(word[-1]))
        word--;
    return word;
}

static bool read_name(line *self, char *text)
{
    self->name = last_word(text);
    if (!*self->name)
        return fail(self, self->name, "an event's name is missing");
    self->is_disabled = self->is_vcpu = self->is_tcg = false;
    for (size_t length; (text += strspn(text, " \t")) < self->name; text += length) {
        length = strcspn(text, " \t");
        g_autofree char *property = g_strndup(text, length);
        bool *flag = g_str_equal(property, "disable") ? &self->is_disabled
                     : g_str_equal(property, "vcpu")  ? &self->is_vcpu
                     : g_str_equal(property, "tcg")   ? &self->is_tcg
                                                      : NULL;
        if (!flag)
            return fail(self, text,
                        "only `disable`, `vcpu` and `tcg` can come before an event's name");
        *flag = true;
    }
    return true;
}

static bool read_arguments(line *self, char *text)
{
    g_ptr_array_set_size(self->argument_names, 0);
    g_ptr_array_set_size(self->argument_types, 0);
    if (self->is_vcpu) {
        g_ptr_array_add(self->argument_names, "__cpu");
        g_ptr_array_add(self->argument_types, "void *");
    }
    text = g_strchomp(text + strspn(text, " \t"));
    if (!*text || g_str_equal(text, "void"))
        return true;
    for (char *argument; (argument = strsep(&text, ","));) {
        argument += strspn(argument, " \t");
        char *name = last_word(argument);
        if (!*name || name == argument)
            return fail(self, argument, "an argument must be a type and then a name");
        g_ptr_array_add(self->argument_names, ctfconv_arena_string(self->arena, name));
        *name = '\0';
        g_ptr_array_add(self->argument_types, argument);
    }
    return true;
}

/* An integer is shown in the base in which the format prints it. */
static void take_bases(const char *format, ctfconv_type *types, size_t count)
{
    for (size_t next = 0; (format = strchr(format, '%'));) {
        format++;
        printf_conversion conversion = printf_parse(&format);
        if (!printf_takes_value(&conversion))
            continue;
        next += (size_t)printf_stars(&conversion);
        if (next < count && strchr("xXpo", conversion.letter))
            types[next].base = conversion.letter == 'o' ? 8 : 16;
        next++;
    }
}

/* `is_translation` is for the first event of a `tcg` line, which lacks the guest's values. */
static bool declare(line *self, const char *suffix, bool is_translation, const char **at)
{
    g_autoptr(GString) text = g_string_new(self->is_vcpu ? "cpu=%p " : "");
    simpletrace_format_text format = {text};
    if (!simpletrace_read_format(at, &format))
        return fail(self, *at, "a format must be string literals and macros");

    ctfconv_member *arguments =
        ctfconv_arena_new0(self->arena, ctfconv_member, self->argument_names->len);
    ctfconv_type *types = ctfconv_arena_new0(self->arena, ctfconv_type, self->argument_names->len);
    size_t count = 0;
    for (guint i = 0; i < self->argument_names->len; i++) {
        if (is_translation && g_str_has_prefix(self->argument_types->pdata[i], "TCGv"))
            continue;
        types[count] = simpletrace_type_of(self->argument_types->pdata[i]);
        arguments[count] = (ctfconv_member){self->argument_names->pdata[i], &types[count]};
        count++;
    }
    take_bases(text->str, types, count);

    g_autofree char *name = g_strconcat(self->name, suffix, NULL);
    simpletrace_declaration declaration = {
        .name = ctfconv_arena_string(self->arena, name),
        .arguments = arguments,
        .argument_count = count,
        .format = format.has_unknown_macro ? NULL : ctfconv_arena_string(self->arena, text->str),
        .is_disabled = self->is_disabled,
        .path = self->path,
        .line = self->number,
    };
    g_ptr_array_add(self->declarations,
                    ctfconv_arena_copy(self->arena, &declaration, sizeof declaration));
    return true;
}

static bool read_line(line *self)
{
    char *start = g_strchomp(self->text + strspn(self->text, " \t"));
    if (!*start || *start == '#')
        return true;
    char *opening = strchr(start, '('), *closing = opening ? strchr(opening, ')') : NULL;
    if (!closing)
        return fail(self, start, "this is not a declaration, NAME(ARGUMENTS) \"FORMAT\"");
    *opening = *closing = '\0';
    if (!read_name(self, start) || !read_arguments(self, opening + 1))
        return false;

    const char *format = closing + 1;
    if (self->is_tcg && !declare(self, "_trans", true, &format))
        return false;
    format += self->is_tcg && *format == ',';
    return declare(self, self->is_tcg ? "_exec" : "", false, &format);
}

bool simpletrace_read_declarations(ctfconv_file *file, ctfconv_arena *arena,
                                   GPtrArray *declarations, GError **error)
{
    g_autofree char *text = io_load_text(file, LARGEST_FILE, error);
    if (!text)
        return false;
    io_text_replace(text, "\u00A0", " ");

    g_autoptr(GPtrArray) names = g_ptr_array_new(), types = g_ptr_array_new();
    line self = {arena,
                 declarations,
                 file->path,
                 .error = error,
                 .argument_names = names,
                 .argument_types = types};
    for (char *rest = text; (self.text = strsep(&rest, "\n"));) {
        self.number++;
        if (!read_line(&self))
            return false;
    }
    return true;
}
