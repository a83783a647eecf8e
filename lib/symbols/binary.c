/* libdw and libelf do the reading. The answers are those of babeltrace2. */
#include "lib/symbols/binary.h"

#ifdef HAVE_LIBDW

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>
#include <zlib.h>

typedef struct {
    uint64_t start, end;
    size_t order;     /* in the file, which settles a tie */
    const char *name; /* of a symbol */
    Dwarf_Off entry;  /* or else of a subprogram */
} function;

struct symbols_binary {
    Dwarf *dwarf; /* or NULL */
    GArray *functions;
};

static void end_elf(void *elf)
{
    elf_end(elf);
}

static void end_dwarf(void *dwarf)
{
    dwarf_end(dwarf);
}

/* The path is the trace's, so it may be anything. No descriptor stays open. */
static Elf *open_elf(ctfconv_arena *arena, const char *path)
{
    int descriptor = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                         ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                         : -1;
    if (descriptor < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = ctfconv_arena_adopt(arena, elf_begin(descriptor, ELF_C_READ_MMAP, NULL), end_elf);
    bool is_elf = elf_kind(elf) == ELF_K_ELF && elf_cntl(elf, ELF_C_FDREAD) == 0;
    close(descriptor);
    return is_elf ? elf : NULL;
}

static bool has_build_id(Elf *elf, const char *wanted)
{
    const uint8_t *bytes;
    ssize_t size = dwelf_elf_gnu_build_id(elf, (const void **)&bytes);
    g_autoptr(GString) text = g_string_new(NULL);
    for (ssize_t i = 0; i < size; i++)
        g_string_append_printf(text, "%02x", bytes[i]);
    return g_str_equal(text->str, wanted);
}

static Dwarf *open_dwarf(ctfconv_arena *arena, Elf *elf)
{
    Dwarf *dwarf =
        elf ? ctfconv_arena_adopt(arena, dwarf_begin_elf(elf, DWARF_C_READ, NULL), end_dwarf)
            : NULL;
    Dwarf_CU *unit;
    return dwarf && dwarf_get_units(dwarf, NULL, &unit, NULL, NULL, NULL, NULL) == 0 ? dwarf : NULL;
}

static Dwarf *follow_link(ctfconv_arena *arena, const symbols_binary_name *name,
                          const char *debug_folder)
{
    g_autofree char *own = g_path_get_dirname(name->path);
    const char *const folders[][2] = {{own, ""}, {own, ".debug"}, {debug_folder, own}};
    for (size_t i = 0, size; i < G_N_ELEMENTS(folders); i++) {
        Elf *elf = open_elf(arena, ctfconv_arena_printf(arena, "%s/%s/%s", folders[i][0],
                                                        folders[i][1], name->debug_link));
        const char *bytes = elf ? elf_rawfile(elf, &size) : NULL;
        if (bytes && crc32_z(0, (const Bytef *)bytes, size) == name->link_checksum)
            return open_dwarf(arena, elf);
    }
    return NULL;
}

static Dwarf *find_dwarf(ctfconv_arena *arena, Elf *elf, const symbols_binary_name *name,
                         const char *debug_folder)
{
    Dwarf *found = open_dwarf(arena, elf);
    if (!found && name->build_id && strlen(name->build_id) > 2)
        found = open_dwarf(
            arena,
            open_elf(arena, ctfconv_arena_printf(arena, "%s/.build-id/%.2s/%s.debug", debug_folder,
                                                 name->build_id, name->build_id + 2)));
    return found || !name->debug_link ? found : follow_link(arena, name, debug_folder);
}

static void list_subprograms(Dwarf *dwarf, GArray *functions)
{
    Dwarf_Die top, entry;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &top, NULL) == 0;) {
        for (int status = dwarf_child(&top, &entry); status == 0;
             status = dwarf_siblingof(&entry, &entry)) {
            Dwarf_Addr base, start, end;
            for (ptrdiff_t at = 0; dwarf_tag(&entry) == DW_TAG_subprogram &&
                                   (at = dwarf_ranges(&entry, at, &base, &start, &end)) > 0;)
                g_array_append_vals(
                    functions,
                    &(function){start, end, functions->len, .entry = dwarf_dieoffset(&entry)}, 1);
        }
    }
}

/* A symbol reaches as far as the next. */
static void list_symbols(Elf *elf, GArray *functions)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        Elf_Data *data = gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB
                             ? elf_getdata(section, NULL)
                             : NULL;
        for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
            if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
                g_array_append_vals(functions,
                                    &(function){symbol.st_value, UINT64_MAX, functions->len,
                                                elf_strptr(elf, header.sh_link, symbol.st_name)},
                                    1);
        }
    }
}

static int compare_functions(const void *left, const void *right)
{
    const function *a = left, *b = right;
    return a->start != b->start ? (a->start < b->start ? -1 : 1) : a->order > b->order ? -1 : 1;
}

symbols_binary *symbols_binary_open(ctfconv_arena *arena, const symbols_binary_name *name,
                                    const char *debug_folder)
{
    Elf *elf = open_elf(arena, name->path);
    if (!elf || (name->build_id && !has_build_id(elf, name->build_id)))
        return NULL;
    symbols_binary *self = ctfconv_arena_new0(arena, symbols_binary, 1);
    *self = (symbols_binary){find_dwarf(arena, elf, name, debug_folder),
                             ctfconv_arena_adopt(arena, g_array_new(false, false, sizeof(function)),
                                                 (GDestroyNotify)g_array_unref)};
    if (self->dwarf)
        list_subprograms(self->dwarf, self->functions);
    else
        list_symbols(elf, self->functions);
    g_array_sort(self->functions, compare_functions);
    return self;
}

/* Within inlined code, the place is that of the outermost call. */
static bool find_inlined_call(Dwarf_Die entry, uint64_t address, Dwarf_Die *unit,
                              symbols_place *place)
{
    int status = dwarf_child(&entry, &entry);
    while (status == 0 &&
           (dwarf_haspc(&entry, address) != 1 || dwarf_tag(&entry) != DW_TAG_inlined_subroutine))
        status = dwarf_haspc(&entry, address) == 1 ? dwarf_child(&entry, &entry)
                                                   : dwarf_siblingof(&entry, &entry);
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    if (status != 0 ||
        dwarf_formudata(dwarf_attr(&entry, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(&entry, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return false;
    place->file = dwarf_filesrc(files, (size_t)file, NULL, NULL);
    place->line = (int)line;
    return true;
}

/* Only an address at which a row of the table starts gets its line. */
static void find_line(Dwarf_Die *unit, uint64_t address, symbols_place *place)
{
    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    Dwarf_Addr start;
    if (dwarf_lineaddr(row, &start) == 0 && start == address &&
        dwarf_lineno(row, &place->line) == 0)
        place->file = dwarf_linesrc(row, NULL, NULL);
}

symbols_place symbols_binary_find(symbols_binary *self, uint64_t address)
{
    const function *found = (const void *)self->functions->data;
    for (guint count = self->functions->len; count > 1; count -= count / 2)
        found += found[count / 2].start <= address ? count / 2 : 0;
    bool is_within = self->functions->len && found->start <= address && address < found->end;
    if (!self->dwarf)
        return is_within ? (symbols_place){found->name, address - found->start}
                         : (symbols_place){0};

    symbols_place place = {0};
    Dwarf_Die entry, unit;
    Dwarf_Addr start;
    if (!is_within || !dwarf_offdie(self->dwarf, found->entry, &entry)) {
        if (dwarf_addrdie(self->dwarf, address, &unit))
            find_line(&unit, address, &place);
        return place;
    }
    if (dwarf_lowpc(&entry, &start) == 0)
        place = (symbols_place){dwarf_diename(&entry), address - start};
    if (dwarf_diecu(&entry, &unit, NULL, NULL) && !find_inlined_call(entry, address, &unit, &place))
        find_line(&unit, address, &place);
    return place;
}

#else

symbols_binary *symbols_binary_open(ctfconv_arena *arena G_GNUC_UNUSED,
                                    const symbols_binary_name *name G_GNUC_UNUSED,
                                    const char *debug_folder G_GNUC_UNUSED)
{
    return NULL;
}

symbols_place symbols_binary_find(symbols_binary *self G_GNUC_UNUSED,
                                  uint64_t address G_GNUC_UNUSED)
{
    return (symbols_place){0};
}

#endif
