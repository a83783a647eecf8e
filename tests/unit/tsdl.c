/* What TSDL's front end refuses, and where it says the fault is. */
#include "formats/ctf/metadata.h"
#include "tests/unit/suites.h"

#define PRELUDE \
    "typealias integer { size = 8; } := u8;\ntrace { major = 1; minor = 8; byte_order = le; };\n"

/* Each text is the third line. */
static const struct {
    const char *text, *message;
} faults[] = {
    {"event { name = \"a; };", "3:16: this string has no end"},
    {"/* é */ \033", "3:9: unexpected byte 0x1B; is this file text?"},
    {"struct a { u8 x }", "3:17: syntax error, unexpected '}', expecting ';'"},
    {"env { a = 18446744073709551616; };", "3:11: this number doesn't fit in 64 bits"},
    {"struct a { u16 x; };", "3:12: the type `u16` is not defined"},
    {"typedef string u8;", "3:16: the type `u8` is already defined"},
    {"struct a { u8 x; u8 x; };", "3:21: there is already a member named `x`"},
    {"struct a { u8 event; };", "3:15: `event` is a keyword; write `_event`"},
    {"typedef integer { align = 8; } a;", "3:9: this `integer` has no `size`"},
    {"typedef integer { size = 8; size = 8; } a;", "3:29: `size` is given twice"},
    {"typedef integer { size = 8; align = 3; } a;",
     "3:37: `align` must be a power of two, up to 2^30"},
    {"struct a { u8 x : 9; };", "3:19: a bit field must be an integer, and no wider than its type"},
    {"enum a : u8 { x = 2 ... 1 };", "3:19: the range of `x` ends before it begins"},
    {"event { fields := struct { u8 a[n]; u8 n; }; };", "3:33: no earlier field is named `n`"},
    {"struct a { u8 t; variant <t> { u8 x; } v; };", "3:27: the tag `t` must be an enumeration"},
    {"event { fields := struct { u8 a[env.n]; }; };",
     "3:33: `env` has no number named `n` that can be a length"},
    {"event { id = 1; }; event { id = 1; };",
     "3:20: this stream already has an event with the id 1"},
    {"event { id = 1; }; event { id = 2; };",
     "3:20: this stream has several events, but its `event.header` has no `id`"},
    {"event { stream_id = 4; };", "3:1: no stream has the id 4"},
    {"clock { name = a; freq = 0; };", "3:1: a clock's `freq` can't be 0"},
    {"clock { name = a; }; clock { name = b; }; stream { event.header := struct { u8 timestamp; }; "
     "};",
     "3:80: there are several clocks, so `timestamp` needs a `map`"},
};

/* The error's message, or "valid". */
static char *parse(const char *text)
{
    g_autofree char *whole = g_strconcat(PRELUDE, text, NULL);
    g_autoptr(GBytes) bytes = g_bytes_new_static(whole, strlen(whole));
    g_autoptr(GPtrArray) notices = ctfconv_notices_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(ctf_layout) layout = ctf_metadata_parse(NULL, "m", bytes, notices, &error);
    return g_strdup(layout ? "valid" : error->message);
}

START_TEST(a_fault_is_named_with_its_line_and_column)
{
    g_autofree char *message = parse(faults[_i].text),
                    *expected = g_strconcat("m:", faults[_i].message, NULL);
    ck_assert_str_eq(message, expected);
}
END_TEST

START_TEST(types_that_double_at_each_level_meet_the_limit)
{
    g_autoptr(GString) text = g_string_new("typedef u8 t0;");
    for (int i = 0; i < 40; i++)
        g_string_append_printf(text, "typedef struct { t%d a; t%d b; } t%d;", i, i, i + 1);
    g_autofree char *message = parse(text->str);
    ck_assert_msg(strstr(message, "more than the limit"), "%s", message);
}
END_TEST

START_TEST(nesting_is_limited)
{
    static const int depths[] = {CTF_MAX_DEPTH, CTF_MAX_DEPTH + 1, 100000};
    g_autoptr(GString) text = g_string_new("typedef ");
    for (int i = 0; i < depths[_i]; i++)
        g_string_append(text, "struct { ");
    g_string_append(text, "u8 a;");
    for (int i = 0; i < depths[_i]; i++)
        g_string_append(text, " } a;");
    g_autofree char *message = parse(text->str);
    ck_assert_msg(strstr(message, _i == 0 ? "valid" : "nested deeper than the limit"), "%s",
                  message);
}
END_TEST

void add_tsdl_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_fault_is_named_with_its_line_and_column, 0, G_N_ELEMENTS(faults));
    tcase_add_test(tests, types_that_double_at_each_level_meet_the_limit);
    tcase_add_loop_test(tests, nesting_is_limited, 0, 3);
}
