/* libelf finds the sections. Their bytes are read when they are asked for. */
#include "lib/symbols/program.h"

#include <string.h>

#define FAIL(...) (g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT, __VA_ARGS__), NULL)

enum { LONGEST_STRING = 4096 };

typedef struct {
    uint64_t address, offset, size;
    bool is_constant;
} section;

struct symbols_program {
    ctfconv_file *file;
    GArray *sections;
};

#ifdef HAVE_LIBELF

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

static void list_sections(Elf *elf, GArray *sections)
{
    GElf_Shdr header;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at));) {
        if (!gelf_getshdr(at, &header) || header.sh_type == SHT_NOBITS ||
            !(header.sh_flags & SHF_ALLOC))
            continue;
        section found = {header.sh_addr, header.sh_offset, header.sh_size,
                         !(header.sh_flags & SHF_WRITE)};
        g_array_append_val(sections, found);
    }
}

symbols_program *symbols_program_open(ctfconv_arena *arena, ctfconv_file *file, GError **error)
{
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL("%s: %s", file->path, g_strerror(errno));
    symbols_program *program = ctfconv_arena_new0(arena, symbols_program, 1);
    program->file = file;
    program->sections = ctfconv_arena_adopt(arena, g_array_new(false, false, sizeof(section)),
                                            (GDestroyNotify)g_array_unref);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    bool is_elf = elf_kind(elf) == ELF_K_ELF;
    list_sections(elf, program->sections);
    elf_end(elf);
    close(descriptor);
    if (program->sections->len == 0)
        return FAIL("%s: %s", file->path,
                    is_elf ? "it has no sections that hold strings" : "not an ELF program");
    return program;
}

#else

symbols_program *symbols_program_open(ctfconv_arena *arena G_GNUC_UNUSED, ctfconv_file *file,
                                      GError **error)
{
    return FAIL("%s: ctfconv was built without libelf", file->path);
}

#endif

char *symbols_program_string(const symbols_program *program, uint64_t address,
                             bool must_be_constant)
{
    for (guint i = 0; i < program->sections->len; i++) {
        const section *in = &g_array_index(program->sections, section, i);
        uint64_t offset = address - in->address;
        if (offset >= in->size || (must_be_constant && !in->is_constant))
            continue;
        char text[LONGEST_STRING];
        size_t size = (size_t)MIN(sizeof text, in->size - offset);
        bool is_string =
            ctfconv_file_read_up_to(program->file, in->offset + offset, text, &size, NULL) &&
            memchr(text, '\0', size);
        return is_string ? g_strdup(text) : NULL;
    }
    return NULL;
}
