#include "root/abi.h"

#include "base/elf.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    GPtrArray *libraries;
} AbiFile;

static const Schema abi_file_schema = {
    SCHEMA(AbiFile, FIELD(AbiFile, "libraries", MAP, libraries, .schema = &abi_library_schema))};

gboolean abi_is_searched(const GPtrArray *folders, const char *folder)
{
    FOR_EACH (const char, glob, folders)
        if (fnmatch(glob, folder, FNM_PATHNAME) == 0)
            return TRUE;
    return FALSE;
}

void abi_add_package(Arena *arena, GPtrArray *abi, const char *root, const GPtrArray *folders,
                     const char *package, const GPtrArray *paths)
{
    FOR_EACH (const char, path, paths) {
        if (!strstr(path, ".so"))
            continue;
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *name = g_path_get_basename(path);
        if (!abi_is_searched(folders, folder) || list_find(abi, name))
            continue;
        /* The loader opens a library by its soname, so that file's package is the one to need. */
        g_autofree char *real = path_in_root(root, path);
        const ElfFile *elf = real ? elf_read(arena, real) : NULL;
        if (!elf || !text_is(elf->soname, name))
            continue;
        AbiLibrary *library = arena_new0(arena, AbiLibrary);
        *library = (AbiLibrary){elf->soname, arena_copy(arena, package), elf->versions};
        g_ptr_array_add(abi, library);
    }
}

gboolean abi_write(GPtrArray *abi, const char *path, GError **error)
{
    list_sort_by_name(abi);
    g_autoptr(Json) document = json_object_new_object();
    Json *libraries = json_add_object(document, "libraries");
    FOR_EACH (const AbiLibrary, library, abi) {
        Json *item = json_add_object(libraries, library->name);
        json_set(item, "package", library->package);
        json_set_strings(item, "versions", library->versions);
    }
    return yaml_write(path, document, error);
}

GPtrArray *abi_read(Arena *arena, const char *path, GError **error)
{
    const AbiFile *file = schema_read(arena, &abi_file_schema, path, error);
    return file ? file->libraries : NULL;
}

/* Where "2.34" starts in "GLIBC_2.34"; NULL for a name such as GLIBC_PRIVATE. */
static const char *number_in(const char *version)
{
    const char *mark = strrchr(version, '_');
    if (!mark || !mark[1] || mark[1 + strspn(mark + 1, "0123456789.")])
        return NULL;
    return mark + 1;
}

const char *abi_newest_like(const AbiLibrary *library, const char *version)
{
    const char *number = number_in(version);
    const char *newest = NULL;
    FOR_EACH (const char, candidate, library->versions) {
        const char *other = number_in(candidate);
        if (number && other && other - candidate == number - version &&
            strncmp(candidate, version, (size_t)(number - version)) == 0 &&
            (!newest || version_compare(other, number_in(newest)) > 0))
            newest = candidate;
    }
    return newest;
}

gboolean abi_supplies(const AbiLibrary *library, const char *version)
{
    if (strings_contain(library->versions, version))
        return TRUE;
    const char *newest = abi_newest_like(library, version);
    return newest && version_compare(number_in(version), number_in(newest)) <= 0;
}
