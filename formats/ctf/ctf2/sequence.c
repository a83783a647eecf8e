/* Cuts the text into its JSON objects. Editors lose the separators, so those may be missing. */
#include "formats/ctf/ctf2/ctf2.h"
#include "formats/ctf/ctf2/parser.h"

/* A field within a field is three levels of JSON: an array, the member, its class. */
enum { MOST_JSON_DEPTH = 3 * CTF_MAX_DEPTH + 32 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_tokener, json_tokener_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* Leaves `*at` where an error is. */
static bool take_all(ctf2_parser *parser, const ctf_text *text, size_t *at)
{
    g_autoptr(json_tokener) tokener = json_tokener_new_ex(MOST_JSON_DEPTH);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_ALLOW_TRAILING_CHARS);
    for (;; *at += json_tokener_get_parse_end(tokener)) {
        while (*at < text->size &&
               (g_ascii_isspace(text->start[*at]) || text->start[*at] == CTF_RECORD_SEPARATOR))
            ++*at;
        if (*at == text->size)
            return parser->layout->streams->len > 0 ||
                   ctf2_fail(parser, "the metadata has no data stream class");

        g_autoptr(json_object) object =
            json_tokener_parse_ex(tokener, text->start + *at, (int)(text->size - *at));
        enum json_tokener_error fault = json_tokener_get_error(tokener);
        if (fault != json_tokener_success) {
            *at += json_tokener_get_parse_end(tokener);
            if (fault == json_tokener_error_depth)
                return ctf2_fail(parser, "this JSON is nested deeper than the limit of %d",
                                 MOST_JSON_DEPTH);
            return ctf2_fail(parser, "bad JSON: %s",
                             fault == json_tokener_continue ? "it ends too soon"
                                                            : json_tokener_error_desc(fault));
        }
        if (!ctf2_take_fragment(parser, object))
            return false;
    }
}

bool ctf2_parse(ctf_layout *layout, const ctf_text *text, GError **error)
{
    g_autoptr(GHashTable) aliases = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) clocks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) streams = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) events = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ctf2_parser parser = {layout, NULL, aliases, clocks, streams, events};
    size_t at = 0;
    if (take_all(&parser, text, &at))
        return true;
    g_autofree char *place = ctf_text_place(text, MIN(at, text->size));
    g_propagate_prefixed_error(error, parser.error, "%s: ", place);
    return false;
}
