/* Starts and ends a parse, and keeps its messages and scopes. */
#include "formats/ctf/tsdl/parser.h"

#include "formats/ctf/tsdl/tsdl.h"

#include <string.h>

enum { MOST_WARNINGS = 20 };

void tsdl_set_error(tsdl_parser *parser, tsdl_place place, const char *format, ...)
{
    if (parser->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    parser->error = g_error_new_valist(CTFCONV_ERROR, CTFCONV_ERROR_INPUT, format, arguments);
    va_end(arguments);
    g_autofree char *where = ctf_text_place(parser->text, place);
    g_prefix_error(&parser->error, "%s: ", where);
}

void tsdl_warn_unknown(tsdl_parser *parser, const tsdl_statement *attribute)
{
    if (g_hash_table_size(parser->unknown) == MOST_WARNINGS ||
        !g_hash_table_add(parser->unknown, g_strdup(attribute->name)))
        return;
    g_autofree char *where = ctf_text_place(parser->text, attribute->place);
    ctfconv_notify(parser->notices, CTFCONV_NOTICE_WARNING,
                   "%s: the unknown attribute `%s` is ignored", where, attribute->name);
}

void tsdl_enter_scope(tsdl_parser *parser, tsdl_scope *scope)
{
    scope->outer = parser->scope;
    parser->scope = scope;
}

void tsdl_leave_scope(tsdl_parser *parser)
{
    g_clear_pointer(&parser->scope->types, g_hash_table_unref);
    g_clear_pointer(&parser->scope->members, g_hash_table_unref);
    parser->scope = parser->scope->outer;
}

tsdl_declaration *tsdl_redeclare(tsdl_parser *parser, ctf_field *field, tsdl_place place)
{
    tsdl_declaration *own = ctfconv_arena_new0(parser->layout->arena, tsdl_declaration, 1);
    if (field->declaration)
        *own = *tsdl_declared(field);
    own->place = place;
    field->declaration = own;
    return own;
}

/* The opening comment may be missing, but it may not name another version. */
static bool check_version_comment(tsdl_parser *parser)
{
    static const char opening[] = "/* CTF ", version[] = "1.8";
    if (!g_str_has_prefix(parser->text->start, opening) || parser->is_draft)
        return true;
    const char *given = parser->text->start + strlen(opening);
    size_t length = strspn(given, "0123456789.");
    if (length == 0 ||
        (g_str_has_prefix(given, version) && !g_ascii_isdigit(given[strlen(version)])))
        return true;
    return tsdl_fail(parser, (tsdl_place)strlen(opening),
                     "CTF %.*s is not a known version; expected %s", (int)MIN(length, 20), given,
                     version);
}

bool tsdl_parse(ctf_layout *layout, const ctf_text *text, GPtrArray *notices, GError **error)
{
    g_autoptr(ctfconv_arena) syntax = ctfconv_arena_new();
    g_autoptr(GPtrArray) streams = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) clocks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) unknown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) true_names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) integers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tsdl_parser parser = {
        .text = text,
        .is_draft = tsdl_is_draft(text),
        .notices = notices,
        .unknown = unknown,
        .syntax = syntax,
        .layout = layout,
        .streams = streams,
        .events = events,
        .clocks = clocks,
        .true_names = true_names,
        .integers = integers,
    };
    tsdl_scope file = {0};
    tsdl_enter_scope(&parser, &file);
    bool is_valid = check_version_comment(&parser) && tsdl_read_statements(&parser) &&
                    tsdl_make_classes(&parser);
    tsdl_leave_scope(&parser);
    if (!is_valid)
        g_propagate_error(error, parser.error);
    return is_valid;
}
