#include "model/portable.h"

#include "base/error.h"
#include "base/list.h"
#include "base/template.h"
#include "base/text.h"

typedef struct {
    const char *name;
    const char *where;
    GPtrArray *tools;
    GPtrArray *libraries;
    GPtrArray *files;
} Supply;

typedef struct {
    Supply base;
    GPtrArray *packages; /* Supplies */
    GPtrArray *runtime_libraries;
    const char *compiler;
    const char *libc;
} PortableData;

/* clang-format off */
static const Schema supply_schema = {SCHEMA(Supply,
    FIELD(Supply, NULL, WHERE, where),
    FIELD(Supply, "tools", STRINGS, tools),
    FIELD(Supply, "libraries", STRINGS, libraries),
    FIELD(Supply, "files", STRINGS, files))};

static const Schema portable_schema = {SCHEMA(PortableData,
    FIELD(PortableData, "base", RECORD, base, .required = TRUE, .schema = &supply_schema),
    FIELD(PortableData, "packages", MAP, packages, .schema = &supply_schema),
    FIELD(PortableData, "runtime-libraries", STRINGS, runtime_libraries),
    FIELD(PortableData, "compiler", TEXT, compiler, .required = TRUE),
    FIELD(PortableData, "libc", TEXT, libc, .required = TRUE))};
/* clang-format on */

static gboolean add_specs(GPtrArray *specs, const GPtrArray *more, Json *versions,
                          const char *where, GError **error)
{
    g_autoptr(GPtrArray) rendered = strings_new();
    if (!template_render_each(more, versions, where, rendered, error))
        return FALSE;
    strings_merge(specs, rendered);
    strings_sort(specs);
    return TRUE;
}

static gboolean add_supply(Toolchain *toolchain, const Supply *supply, Json *versions,
                           GError **error)
{
    return add_specs(toolchain->tools, supply->tools, versions, supply->where, error) &&
           add_specs(toolchain->libraries, supply->libraries, versions, supply->where, error) &&
           add_specs(toolchain->files, supply->files, versions, supply->where, error);
}

const Toolchain *toolchain_select(const Catalog *catalog, const Distro *distro,
                                  const GPtrArray *needs, GError **error)
{
    if (distro->portable->len == 0 || distro->abi->len == 0)
        return fail_null(error, ERROR_INPUT, "there is no portable root for %s\nUse --root native.",
                         distro->name);
    Arena *arena = catalog->arena;
    const char *path = catalog_find(catalog, DATA_COMMON, "portable", error);
    const PortableData *data = path ? schema_read(arena, &portable_schema, path, error) : NULL;
    if (!data)
        return NULL;
    g_autoptr(Json) versions = json_object_new_object();
    FOR_EACH (const Pair, pair, distro->portable)
        json_set(versions, pair->name, pair->text);

    Toolchain *toolchain = arena_new0(arena, Toolchain);
    *toolchain = (Toolchain){arena_strings(arena),    arena_strings(arena), arena_strings(arena),
                             data->runtime_libraries, data->compiler,       data->libc};
    if (!add_supply(toolchain, &data->base, versions, error))
        return NULL;
    FOR_EACH (const Pair, need, needs) {
        const Supply *supply = list_find(data->packages, need->name);
        if (!supply) {
            g_autoptr(GPtrArray) known = list_names(data->packages);
            g_autofree char *advice = text_suggest(need->name, known);
            return fail_null(error, ERROR_INPUT,
                             "%s: a portable root has no packages for '%s'\n%s\nA new name goes "
                             "under 'packages' in %s.",
                             need->text, need->name, advice, path);
        }
        if (!add_supply(toolchain, supply, versions, error))
            return NULL;
    }
    return toolchain;
}
