/* The reader and the values, on a trace with a field of each kind. */
#include "tests/unit/suites.h"

#include <ctfconv/ctfconv.h>
#include <glib/gstdio.h>

enum { EVENTS = 20000 };

static const char metadata[] =
    "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };"
    "typealias integer { size = 8; signed = true; } := s8;"
    "typealias integer { size = 8; } := u8;"
    "event { name = e; context := struct { s8 n; string only; }; fields := struct {"
    "  string words[2]; enum : u8 { number, text } tag; variant <tag> { s8 number; string text; } "
    "v;"
    "  floating_point { exp_dig = 8; mant_dig = 24; align = 8; } real; s8 n; }; };";
static const char record[] = "\7here\0"
                             "a\0bc\0"
                             "\1xy\0"
                             "\0\0\xC0\x3F"
                             "\xFE";

static char *make_trace(void)
{
    char *folder = g_dir_make_tmp(NULL, NULL);
    g_autoptr(GString) stream = g_string_new(NULL);
    for (int i = 0; i < EVENTS; i++)
        g_string_append_len(stream, record, sizeof record - 1);
    ck_assert(g_chdir(folder) == 0 && g_file_set_contents("metadata", metadata, -1, NULL) &&
              g_file_set_contents("stream", stream->str, (gssize)stream->len, NULL));
    return folder;
}

static void remove_trace(char *folder)
{
    ck_assert(g_unlink("metadata") == 0 && g_unlink("stream") == 0 && g_chdir("/") == 0 &&
              g_rmdir(folder) == 0);
    g_free(folder);
}

static bool says(ctfconv_value value, const char *text)
{
    size_t length;
    const char *bytes = ctfconv_value_bytes(value, &length);
    return bytes && length == strlen(text) && memcmp(bytes, text, length) == 0;
}

START_TEST(every_kind_of_field_can_be_read_and_a_missing_one_is_absent)
{
    char *folder = make_trace();
    ctfconv_conversion conversion = {.inputs = (const char *[]){folder, NULL}};
    ctfconv_reader *reader = ctfconv_reader_open(&conversion, NULL);
    const ctfconv_event *event = ctfconv_reader_next(reader);

    ck_assert_int_eq(ctfconv_value_integer(ctfconv_event_field(event, "n")), -2);
    ck_assert_int_eq(ctfconv_value_integer(ctfconv_value_member(
                         ctfconv_event_scope(event, CTFCONV_SPECIFIC_CONTEXT), "n")),
                     7);
    ck_assert(says(ctfconv_event_field(event, "only"), "here"));
    ck_assert(ctfconv_value_real(ctfconv_event_field(event, "real")) == 1.5);
    ck_assert_str_eq(ctfconv_value_label(ctfconv_event_field(event, "tag")), "text");
    ctfconv_value words = ctfconv_event_field(event, "words"),
                  choice = ctfconv_event_field(event, "v");
    ck_assert_uint_eq(ctfconv_value_count(words), 2);
    ck_assert(says(ctfconv_value_part(words, 1), "bc") &&
              says(ctfconv_value_next(words, 1, ctfconv_value_part(words, 0)), "bc"));
    ck_assert(says(ctfconv_value_member(choice, "text"), "xy"));

    ck_assert(!ctfconv_value_member(choice, "number").type && !ctfconv_value_part(words, 2).type);
    ctfconv_value none = ctfconv_value_member(ctfconv_event_field(event, "none"), "deeper");
    ck_assert(!none.type && !ctfconv_value_integer(none) && !ctfconv_value_label(words) &&
              !says(none, ""));

    ck_assert_int_eq(ctfconv_reader_close(reader, NULL), CTFCONV_COMPLETE);
    remove_trace(folder);
}
END_TEST

START_TEST(a_reader_obeys_its_settings_and_stays_at_its_end)
{
    char *folder = make_trace();
    g_autoptr(ctfconv_settings) settings = ctfconv_settings_new();
    ctfconv_settings_add(settings, "limit", "12345");
    ctfconv_conversion conversion = {.inputs = (const char *[]){folder, NULL},
                                     .settings = settings};
    ctfconv_reader *reader = ctfconv_reader_open(&conversion, NULL);
    const ctfconv_event_class *class = ctfconv_reader_next(reader)->class;
    int count = 1;
    while (ctfconv_reader_next(reader))
        count++;
    ck_assert_int_eq(count, 12345);
    ck_assert_ptr_null(ctfconv_reader_next(reader));
    ck_assert_str_eq(class->name, "e");
    ck_assert_int_eq(ctfconv_reader_close(reader, NULL), CTFCONV_COMPLETE);

    g_autoptr(GError) error = NULL;
    ctfconv_settings_add(settings, "event", "f");
    ck_assert_ptr_null(ctfconv_reader_open(&conversion, &error));
    ck_assert(g_error_matches(error, CTFCONV_ERROR, CTFCONV_ERROR_OPTION));
    remove_trace(folder);
}
END_TEST

void add_reader_tests(TCase *tests)
{
    tcase_add_test(tests, every_kind_of_field_can_be_read_and_a_missing_one_is_absent);
    tcase_add_test(tests, a_reader_obeys_its_settings_and_stays_at_its_end);
}
