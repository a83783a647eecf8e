/* The lists of reserved words. */
#include "formats/ctf/tsdl/keywords.h"

#include <glib.h>

bool tsdl_is_c_type_word(const char *word)
{
    static const char *const words[] = {"char",  "const",    "double",     "float",    "int",
                                        "long",  "short",    "signed",     "unsigned", "void",
                                        "_Bool", "_Complex", "_Imaginary", NULL};
    return g_strv_contains(words, word);
}

bool tsdl_is_keyword(const char *word)
{
    static const char *const words[] = {"align",     "callsite", "clock",          "enum",
                                        "env",       "event",    "floating_point", "integer",
                                        "stream",    "string",   "struct",         "trace",
                                        "typealias", "typedef",  "variant",        NULL};
    return g_strv_contains(words, word) || tsdl_is_c_type_word(word);
}

const char *const tsdl_scope_prefixes[] = {"trace.packet.header.", "stream.packet.context.",
                                           "stream.event.header.", "stream.event.context.",
                                           "event.context.",       "event.fields."};
