/* Reads the properties of a JSON object, as tables direct. */
#include "formats/ctf/ctf2/parser.h"

#include <string.h>

bool ctf2_expect(ctf2_parser *parser, json_object *value, json_type type)
{
    static const char *const names[] = {[json_type_int] = "an integer",
                                        [json_type_string] = "a string",
                                        [json_type_array] = "an array",
                                        [json_type_object] = "an object"};
    return json_object_is_type(value, type) || ctf2_fail(parser, "this must be %s", names[type]);
}

static const char *find_unknown(json_object *object, const ctf2_property *const *lists)
{
    for (const struct lh_entry *entry = lh_table_head(json_object_get_object(object)); entry;
         entry = lh_entry_next(entry)) {
        bool is_known = false;
        for (const ctf2_property *const *list = lists; *list; list++) {
            for (const ctf2_property *property = *list; property->name; property++)
                is_known |= strcmp(property->name, lh_entry_k(entry)) == 0;
        }
        if (!is_known)
            return lh_entry_k(entry);
    }
    return NULL;
}

bool ctf2_read_object(ctf2_parser *parser, json_object *object, const ctf2_property *const *lists,
                      void *results)
{
    if (!ctf2_expect(parser, object, json_type_object))
        return false;
    int left = json_object_object_length(object);
    for (const ctf2_property *const *list = lists; *list; list++) {
        for (const ctf2_property *property = *list; property->name; property++) {
            json_object *value;
            if (left == 0 || !json_object_object_get_ex(object, property->name, &value)) {
                if (property->is_required)
                    return ctf2_fail(parser, "`%s` is missing", property->name);
            } else if (property->read(parser, value, (char *)results + property->offset)) {
                left--;
            } else {
                g_prefix_error(&parser->error, "%s: ", property->name);
                return false;
            }
        }
    }
    return left == 0 ||
           ctf2_fail(parser, "the property `%s` is unknown", find_unknown(object, lists));
}

bool ctf2_choose(ctf2_parser *parser, json_object *value, const char *const *words, int *index)
{
    if (!ctf2_expect(parser, value, json_type_string))
        return false;
    for (*index = 0; words[*index]; ++*index) {
        if (strcmp(words[*index], json_object_get_string(value)) == 0)
            return true;
    }
    return ctf2_fail(parser, "\"%s\" is unknown", json_object_get_string(value));
}

bool ctf2_read_unsigned(ctf2_parser *parser, json_object *value, void *result)
{
    if (!ctf2_expect(parser, value, json_type_int))
        return false;
    *(uint64_t *)result = json_object_get_uint64(value);
    return json_object_get_int64(value) >= 0 || ctf2_fail(parser, "this can't be negative");
}

bool ctf2_read_signed(ctf2_parser *parser, json_object *value, void *result)
{
    if (!ctf2_expect(parser, value, json_type_int))
        return false;
    *(int64_t *)result = json_object_get_int64(value);
    return json_object_get_uint64(value) <= INT64_MAX ||
           ctf2_fail(parser, "this must be a signed 64-bit number");
}

bool ctf2_read_text(ctf2_parser *parser, json_object *value, void *result)
{
    if (!ctf2_expect(parser, value, json_type_string))
        return false;
    *(const char **)result =
        ctfconv_arena_string(parser->layout->arena, json_object_get_string(value));
    return true;
}

bool ctf2_skip_text(ctf2_parser *parser, json_object *value, void *result G_GNUC_UNUSED)
{
    return ctf2_expect(parser, value, json_type_string);
}

bool ctf2_read_attributes(ctf2_parser *parser, json_object *value, void *result)
{
    if (!ctf2_expect(parser, value, json_type_object))
        return false;
    const char *text = json_object_to_json_string_ext(value, JSON_C_TO_STRING_PLAIN |
                                                                 JSON_C_TO_STRING_NOSLASHESCAPE);
    *(const char **)result =
        json_object_object_length(value) ? ctfconv_arena_string(parser->layout->arena, text) : NULL;
    return true;
}

bool ctf2_read_later(ctf2_parser *parser, json_object *value, void *result)
{
    *(json_object **)result = value;
    return value || ctf2_fail(parser, "this can't be null");
}

/* An extension may change how anything is decoded, so a reader must know them all. */
bool ctf2_read_extensions(ctf2_parser *parser, json_object *value, void *result G_GNUC_UNUSED)
{
    if (!ctf2_expect(parser, value, json_type_object))
        return false;
    for (const struct lh_entry *space = lh_table_head(json_object_get_object(value)); space;
         space = lh_entry_next(space)) {
        if (!ctf2_expect(parser, lh_entry_v(space), json_type_object))
            return false;
        const struct lh_entry *first = lh_table_head(json_object_get_object(lh_entry_v(space)));
        if (first)
            return ctf2_fail(parser, "the extension `%s` of `%s` is unknown",
                             (char *)lh_entry_k(first), (char *)lh_entry_k(space));
    }
    return true;
}
