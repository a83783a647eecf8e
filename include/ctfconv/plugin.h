/* Formats in shared objects. See examples/plugins/. */
#ifndef CTFCONV_PLUGIN_H
#define CTFCONV_PLUGIN_H

#include <ctfconv/format.h>

#pragma GCC visibility push(default)

/* It rises whenever a structure or a function in these headers changes. */
#define CTFCONV_INTERFACE_VERSION 1

typedef struct {
    unsigned interface_version;
    const ctfconv_format *const *formats; /* ends with NULL */
} ctfconv_plugin;

/* A plugin has this once, with the addresses of its formats. */
#define CTFCONV_PLUGIN(...) \
    __attribute__((visibility("default"))) const ctfconv_plugin ctfconv_this_plugin = { \
        CTFCONV_INTERFACE_VERSION, (const ctfconv_format *const[]){__VA_ARGS__, NULL}}

/*
 * The built-in formats, those of the `.so` files in `folders`, those of the installed plugins, and
 * NULL. Of two with one name, the first is kept. The caller frees the array; a plugin stays loaded.
 *
 * `folders` ends with NULL. One that can't be read is an error. A plugin that can't be used is only
 * a warning in `notices`, whose message is safe to show.
 */
const ctfconv_format **ctfconv_load_formats(const char *const *folders, GPtrArray *notices,
                                            GError **error);

#pragma GCC visibility pop

#endif
