#include "model/portable.h"

#include "base/error.h"
#include "base/list.h"
#include "base/template.h"
#include "base/text.h"
#include "model/schemas.h"

typedef struct {
    const char *name;
    const char *where;
    GPtrArray *tools;
    GPtrArray *libraries;
    GPtrArray *files;
    GPtrArray *same_release; /* Pairs: one of a distro's libraries, and conda-forge's releases */
    gboolean writes_modules;
} Supply;

typedef struct {
    Supply base;
    GPtrArray *packages; /* Supplies */
    GPtrArray *runtime_libraries;
    GPtrArray *library_folders;
    GPtrArray *module_formats;
    GPtrArray *subdirs; /* Pairs: the kernel's name for an architecture, and conda's */
    const char *compiler;
    const char *libc;
} PortableData;

/* clang-format off */
static const Schema supply_schema = {SCHEMA(Supply,
    FIELD(Supply, NULL, WHERE, where),
    FIELD(Supply, "tools", STRINGS, tools),
    FIELD(Supply, "libraries", STRINGS, libraries),
    FIELD(Supply, "files", STRINGS, files),
    FIELD(Supply, "same-release", PAIRS, same_release),
    FIELD(Supply, "writes-fortran-modules", FLAG, writes_modules))};

const Schema portable_data_schema = {SCHEMA(PortableData,
    FIELD(PortableData, "base", RECORD, base, .required = TRUE, .schema = &supply_schema),
    FIELD(PortableData, "packages", MAP, packages, .schema = &supply_schema),
    FIELD(PortableData, "runtime-libraries", STRINGS, runtime_libraries),
    FIELD(PortableData, "library-folders", STRINGS, library_folders),
    FIELD(PortableData, "fortran-module-formats", STRINGS, module_formats),
    FIELD(PortableData, "subdirs", PAIRS, subdirs, .required = TRUE),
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

static guint module_format(const PortableData *data, const char *gcc)
{
    guint format = 0;
    FOR_EACH (const char, first, data->module_formats)
        format += version_compare(first, gcc) <= 0;
    return format;
}

static gboolean check_modules(const PortableData *data, const Distro *distro, GError **error)
{
    const char *gcc = pairs_text(distro->portable, "gcc");
    if (!gcc || !distro->gcc || module_format(data, gcc) == module_format(data, distro->gcc))
        return TRUE;
    return fail(error, ERROR_INPUT,
                "no portable toolchain fits %s's Fortran: its gfortran %s cannot read the modules "
                "that GCC %s writes\nAdd --no-fortran to build for C and C++ alone.",
                distro->name, distro->gcc, gcc);
}

/* Adds the distro's releases to `versions`. */
static gboolean match_releases(const Supply *supply, const Distro *distro, const Pair *need,
                               Json *versions, GError **error)
{
    FOR_EACH (const Pair, offered, supply->same_release) {
        const char *name = offered->name;
        const char *release = pairs_text(distro->libraries, name);
        if (!release)
            return fail(error, ERROR_INPUT,
                        "%s: a portable root must have the nodes' release of %s, and that of %s is "
                        "not known\nAdd %s under 'libraries' in the distro's file, or use --root "
                        "native.",
                        need->text, name, distro->name, name);
        if (!strings_contain(offered->values, release))
            return fail(error, ERROR_INPUT,
                        "%s: %s has %s %s, which a portable root cannot get from conda-forge\nUse "
                        "--root native. If conda-forge has that release by now, add it at %s.",
                        need->text, distro->name, name, release, offered->where);
        json_set(versions, name, release);
    }
    return TRUE;
}

static const Supply *find_supply(const PortableData *data, const Pair *need, const char *path,
                                 GError **error)
{
    const Supply *supply = list_find(data->packages, need->name);
    if (supply)
        return supply;
    g_autoptr(GPtrArray) known = list_names(data->packages);
    g_autofree char *advice = text_suggest(need->name, known);
    return fail_null(error, ERROR_INPUT,
                     "%s: a portable root has no packages for '%s'\n%s\nA new name goes under "
                     "'packages' in %s.",
                     need->text, need->name, advice, path);
}

static const char *render(Arena *arena, const char *text, Json *versions, const char *path,
                          GError **error)
{
    return arena_take(arena, template_render(text, versions, escape_none, path, error));
}

/* MPI's wrappers must record the paths that the nodes have, so the root has those too. */
static void add_stand_in(Toolchain *toolchain, const char *path, const GPtrArray *command)
{
    g_autofree char *words = text_command(command);
    if (path && command->len)
        strings_addf(toolchain->stand_ins, "%s %s", path, words);
}

static void add_compiler(Arena *arena, Toolchain *toolchain, const Compiler *compiler,
                         const GPtrArray *needs)
{
    const PortableCompiler *portable = compiler->portable;
    FOR_EACH (const Pair, specs, portable->packages) {
        if (list_find(needs, specs->name))
            strings_merge(toolchain->tools, specs->values);
        if (text_is(specs->name, "cc") && specs->values->len)
            toolchain->chosen_compiler =
                arena_take(arena, text_capture(list_item(specs->values, 0), "^([^=<> ]*)"));
    }
    strings_sort(toolchain->tools);
    add_stand_in(toolchain, compiler->cc, portable->cc);
    add_stand_in(toolchain, list_find(needs, "cxx") ? compiler->cxx : NULL, portable->cxx);
    add_stand_in(toolchain, list_find(needs, "fortran") ? compiler->fc : NULL, portable->fc);
}

const Toolchain *toolchain_select(const Catalog *catalog, const Distro *distro,
                                  const Compiler *compiler, const GPtrArray *needs, GError **error)
{
    Arena *arena = catalog->arena;
    const char *path = catalog_find(catalog, DATA_COMMON, "portable", error);
    const PortableData *data = path ? schema_read(arena, &portable_data_schema, path, error) : NULL;
    if (!data)
        return NULL;
    const char *subdir = pairs_text(data->subdirs, host_architecture());
    if (distro->portable->len == 0 || distro->abi->len == 0 || !subdir)
        return fail_null(error, ERROR_INPUT,
                         "there is no portable root for %s on %s\nUse --root native.", distro->name,
                         host_architecture());
    g_autoptr(Json) versions = json_object_new_object();
    json_set(versions, "subdir", subdir);
    FOR_EACH (const Pair, pair, distro->portable)
        json_set(versions, pair->name, pair->text);
    const PortableCompiler *other = compiler ? compiler->portable : NULL;
    const char *other_gcc = other ? other->gcc : NULL;
    json_set(versions, "gcc", other_gcc);

    Toolchain *toolchain = arena_new0(arena, Toolchain);
    *toolchain = (Toolchain){.tools = arena_strings(arena),
                             .libraries = arena_strings(arena),
                             .files = arena_strings(arena),
                             .stand_ins = arena_strings(arena),
                             .runtime_libraries = data->runtime_libraries,
                             .library_folders = data->library_folders,
                             .glibc = pairs_text(distro->portable, "glibc")};
    if (!(toolchain->compiler = render(arena, data->compiler, versions, path, error)) ||
        !(toolchain->libc = render(arena, data->libc, versions, path, error)) ||
        !add_supply(toolchain, &data->base, versions, error))
        return NULL;
    FOR_EACH (const Pair, need, needs) {
        const Pair *replacement = other ? list_find(other->replacements, need->name) : NULL;
        if (replacement) {
            strings_merge(toolchain->tools, replacement->values);
            continue;
        }
        const Supply *supply = find_supply(data, need, path, error);
        if (!supply || !match_releases(supply, distro, need, versions, error) ||
            (supply->writes_modules && !other_gcc && !check_modules(data, distro, error)) ||
            !add_supply(toolchain, supply, versions, error))
            return NULL;
    }
    toolchain->chosen_compiler = toolchain->compiler;
    if (other)
        add_compiler(arena, toolchain, compiler, needs);
    return toolchain;
}
