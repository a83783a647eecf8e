/* TSDL's names are C's. Those of CTF 2 are any UTF-8. */
#include "formats/ctf/write/names.h"
#include "lib/io/names.h"

#include "formats/ctf/tsdl/keywords.h"

#include <string.h>

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

const char *ctf_name_take(ctfconv_arena *arena, unsigned version, const char *text,
                          GHashTable *taken)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (version == 1)
        g_strcanon(valid, WORD_CHARACTERS, '_');
    return io_unique_name(arena, valid, '_', taken);
}

static bool is_identifier(const char *text)
{
    return *text && !g_ascii_isdigit(*text) && !text[strspn(text, WORD_CHARACTERS)] &&
           !tsdl_is_keyword(text);
}

bool ctf_name_declares(const char *declared, const char *name)
{
    return is_identifier(declared) && strcmp(declared + (*declared == '_'), name) == 0;
}

const char *ctf_name_escape(ctfconv_arena *arena, const char *name)
{
    return ctf_name_declares(name, name) ? name : ctfconv_arena_printf(arena, "_%s", name);
}
