/* Walks a trace's schema for whichever version describes it. */
#include "formats/ctf/write/describe.h"

#include "formats/ctf/write/names.h"

#include <inttypes.h>
#include <string.h>

#define NO_UUID "00000000-0000-0000-0000-000000000000"

void ctf_derive_uuid(const char *text, char uuid[UUID_STR_LEN])
{
    uuid_t derived;
    uuid_generate_sha1(derived, *uuid_get_template("oid"), text, strlen(text));
    uuid_unparse_lower(derived, uuid);
}

static void describe_stream(const ctf_description *self, const ctf_describer *describer,
                            ctf_plan plan, const ctfconv_stream_class *class, GHashTable *declared)
{
    ctf_plan_stream(&plan, class);
    describer->stream(self, class, &plan);

    g_autoptr(ctfconv_arena) scratch = ctfconv_arena_new();
    plan.arena = scratch;
    for (guint i = 0; i < class->event_classes->len; i++) {
        const ctfconv_event_class *event = class->event_classes->pdata[i];
        if (!ctfconv_event_class_memo(event, CTFCONV_MEMO_PRINTER) &&
            !g_hash_table_contains(declared, event))
            continue;
        ctf_plan_event(&plan, event);
        describer->event(self, event, &plan);
        ctfconv_arena_clear(scratch);
    }
}

char *ctf_describe(const ctfconv_trace *trace, unsigned version, uint64_t digest,
                   GHashTable *declared)
{
    const ctf_describer *describer = version == 1 ? &ctf_tsdl_describer : &ctf_json_describer;
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    g_autoptr(GHashTable) clock_names = g_hash_table_new(NULL, NULL);
    GHashTable *taken = ctfconv_arena_names(arena);
    ctf_description self = {g_string_new(NULL),        trace, NO_UUID, arena, clock_names,
                            ctfconv_arena_names(arena)};

    describer->trace(&self);
    for (guint i = 0; i < trace->clocks->len; i++) {
        const ctfconv_clock *clock = trace->clocks->pdata[i];
        const char *name = ctf_name_take(arena, version, clock->name, taken);
        g_hash_table_insert(clock_names, (void *)clock, (void *)name);
        describer->clock(&self, clock);
    }
    for (guint i = 0; i < trace->stream_classes->len; i++)
        describe_stream(&self, describer, (ctf_plan){arena, version},
                        trace->stream_classes->pdata[i], declared);

    char uuid[UUID_STR_LEN];
    g_autofree char *seed = g_strdup_printf("%s %s %" PRIu64 " %s", trace->uid ? trace->uid : "",
                                            trace->name, digest, self.text->str);
    ctf_derive_uuid(seed, uuid);
    g_string_replace(self.text, NO_UUID, uuid, 1);
    return g_string_free(self.text, false);
}
