/* The names are LTTng's, ftrace's, perf's and QEMU's. */
#include "lib/model/lookup.h"

size_t model_member_index(const ctfconv_type *type, const char *name)
{
    for (size_t i = 0; i < type->member_count; i++) {
        if (g_str_equal(type->members[i].name, name))
            return i;
    }
    return SIZE_MAX;
}

model_place model_find_member(const ctfconv_event_class *class, ctfconv_scope scope,
                              const char *name)
{
    const ctfconv_type *type = ctfconv_event_class_scope(class, scope);
    size_t index = type ? model_member_index(type, name) : SIZE_MAX;
    return index == SIZE_MAX ? (model_place){0}
                             : (model_place){type->members[index].type, scope, index};
}

bool model_is_hidden(const ctfconv_event_class *class, ctfconv_scope scope, const char *name)
{
    while (++scope < CTFCONV_SCOPE_COUNT) {
        if (model_find_member(class, scope, name).type)
            return true;
    }
    return false;
}

const char *model_scope_name(ctfconv_scope scope)
{
    static const char *const names[] = {"packet", "context", "context", "fields"};
    return names[scope];
}

model_place model_find_role(const ctfconv_event_class *class, model_role role)
{
    /* What ftrace calls a pid is a thread's id. */
    static const char *const names[][5] = {
        [MODEL_CPU] = {"cpu_id", "cpu"},      [MODEL_THREAD_ID] = {"tid", "vtid", "pid", "vpid"},
        [MODEL_PROCESS_ID] = {"pid", "vpid"}, [MODEL_THREAD_NAME] = {"comm", "procname"},
        [MODEL_INSTANCE] = {"instance"},
    };
    for (const char *const *name = names[role]; *name; name++) {
        for (ctfconv_scope scope = 0; scope < CTFCONV_PAYLOAD; scope++) {
            model_place place = model_find_member(class, scope, *name);
            if (place.type && (role >= MODEL_THREAD_NAME ? place.type->kind == CTFCONV_STRING
                                                         : place.type->kind <= CTFCONV_ENUMERATION))
                return place;
        }
    }
    return (model_place){0};
}
