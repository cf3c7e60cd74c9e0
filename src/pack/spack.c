/* Spack stops at a dependency on a package that it does not have. So only what has a `spack` key is
 * named by other entries: a name that is merely our own may be unknown there. */

#include "pack/spack.h"

#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "model/spack_spec.h"
#include "pack/external_software.h"

enum { ID_HASH_LENGTH = 8 };

typedef struct {
    Arena *arena;
    Json *packages;
    GHashTable *written;      /* the externals' ids */
    GHashTable *by_component; /* the ids of the Components that Spack knows */
    const GPtrArray *components;
} Externals;

/* One of those that a component was compiled with. */
typedef struct {
    const Compiler *compiler;
    const char *version;
    gboolean has_fortran;
    const char *languages; /* for which the stack uses it, between commas */
} UsedCompiler;

static Json *settings_of(const Externals *externals, const char *name)
{
    Json *settings = json_get(externals->packages, name);
    return settings ? settings : json_add_object(externals->packages, name);
}

static Json *list_of(Json *object, const char *key)
{
    Json *list = json_get(object, key);
    return list ? list : json_add_array(object, key);
}

static Json *entry_new(const Externals *externals, const SpackSpec *spec, const char *prefix)
{
    Json *entry = json_object_new_object();
    json_set(entry, "spec", spack_spec_format(externals->arena, spec));
    json_set(entry, "prefix", prefix);
    return entry;
}

/* Where several stacks' files are included, Spack merges equal entries, and refuses different ones
 * that have one id. So the id, which this returns, follows from the entry. */
static const char *add_entry(const Externals *externals, const SpackSpec *spec, Json *entry)
{
    g_autofree char *text = json_format(entry);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    const char *id =
        arena_printf(externals->arena, "hpc-%s-%.*s", spec->name, ID_HASH_LENGTH, hash);
    json_set(entry, "id", id);
    if (g_hash_table_add(externals->written, (gpointer)id))
        json_object_array_add(list_of(settings_of(externals, spec->name), "externals"),
                              json_object_get(entry));
    return id;
}

/* A requirement would be stricter, but those of two stacks could not both hold. */
static void prefer(const Externals *externals, const char *virtual, const SpackSpec *provider)
{
    g_autoptr(GPtrArray) specs =
        json_get_strings(settings_of(externals, virtual), "prefer", strings_new());
    strings_add_once(specs,
                     arena_printf(externals->arena, "%s@%s", provider->name, provider->version));
    json_set_strings(settings_of(externals, virtual), "prefer", specs);
}

static void add_dependency(Json *entry, const char *id, const char *types, const char *virtuals)
{
    Json *dependency = json_append_object(list_of(entry, "dependencies"));
    g_autoptr(GPtrArray) words = strings_split(types, ",");
    json_set(dependency, "id", id);
    json_set_strings(dependency, "deptypes", words);
    json_set(dependency, "virtuals", *virtuals ? virtuals : NULL);
}

static Json *add_programs(Json *entry)
{
    return json_add_object(json_add_object(entry, "extra_attributes"), "compilers");
}

static gboolean add_compiler(const Externals *externals, const Target *target,
                             const UsedCompiler *used, Json *dependent, GError **error)
{
    Arena *arena = externals->arena;
    const Compiler *compiler = used->compiler;
    OtherNames names;
    if (!compiler_other_names(target, compiler, &names, error))
        return FALSE;
    Installed installed = installed_compiler(target, compiler, used->version);
    SpackSpec spec = spack_spec_new(arena, compiler->name, installed.version);
    spack_spec_add(arena, &spec, names.spack);
    spack_spec_add(arena, &spec, used->has_fortran ? names.spack_fortran : NULL);
    if (!spec.version || text_is(spec.name, NOT_HANDED_ON))
        return TRUE;
    g_autoptr(Json) entry = entry_new(externals, &spec, installed.prefix);
    if (compiler->module)
        json_object_array_add(list_of(entry, "modules"), json_object_new_string(compiler->module));
    Json *programs = add_programs(entry);
    json_set(programs, "c", compiler->cc);
    json_set(programs, "cxx", compiler->cxx);
    json_set(programs, "fortran", used->has_fortran ? compiler->fc : NULL);
    const char *id = add_entry(externals, &spec, entry);
    if (!names.spack)
        return TRUE;
    add_dependency(dependent, id, "build", used->languages);
    g_autoptr(GPtrArray) languages = strings_split(used->languages, ",");
    FOR_EACH (const char, language, languages)
        prefer(externals, language, &spec);
    return TRUE;
}

/* Whether the stack's packages bring that compiler to a node. */
static gboolean is_installed(const Externals *externals, const Target *target, const char *need)
{
    FOR_EACH (const Component, component, externals->components)
        if (strings_contain(component->total.devel_requires,
                            distro_main_package(target->distro, need)))
            return TRUE;
    return FALSE;
}

/* To Spack, the distro's gfortran beside another compiler is a compiler of its own. */
static gboolean add_compilers(const Externals *externals, const Component *component,
                              Json *dependent, GError **error)
{
    const Target *target = component->target;
    const Compiler *compiler = component->compiler;
    /* A site sees to its own compiler. */
    gboolean is_sites = compiler_is_sites(compiler);
    if (!is_sites &&
        !(is_installed(externals, target, "cc") && is_installed(externals, target, "cxx")))
        return TRUE;
    gboolean wants_fortran =
        compiler->fc && !target->options.omits_fortran &&
        ((is_sites && !compiler->has_system_fortran) || is_installed(externals, target, "fortran"));
    gboolean has_own = wants_fortran && (compiler->is_system || !compiler->has_system_fortran);
    const UsedCompiler chosen = {compiler, root_spec_compiler_version(component->root), has_own,
                                 has_own ? "c,cxx,fortran" : "c,cxx"};
    if (!add_compiler(externals, target, &chosen, dependent, error))
        return FALSE;
    if (has_own || !wants_fortran)
        return TRUE;
    const CompilerFile *file = compiler_file_load(target->catalog, SYSTEM_COMPILER, error);
    if (!file)
        return FALSE;
    Compiler system = file->system;
    system.name = file->name;
    const UsedCompiler gfortran = {&system, component->root->gcc_version, TRUE, "fortran"};
    return add_compiler(externals, target, &gfortran, dependent, error);
}

/* For one that Spack does not know, those below it count. */
static void add_uses(const Externals *externals, const Component *component, GHashTable *seen,
                     Json *entry)
{
    FOR_EACH (Component, used, component->uses) {
        if (!g_hash_table_add(seen, used))
            continue;
        const char *id = g_hash_table_lookup(externals->by_component, used);
        g_autofree char *virtuals = strings_join(used->total.spack_provides, ",");
        if (id)
            add_dependency(entry, id, "build,link", virtuals);
        else
            add_uses(externals, used, seen, entry);
    }
}

/* A second MPI, BLAS or network library is never what a site wants. Any other library may be
 * built again, for a package that needs a variant that ours lacks. */
static void forbid_others(const Externals *externals, const Component *component,
                          const SpackSpec *spec)
{
    if (component->recipe->network || component->total.spack_provides->len)
        json_set_flag(settings_of(externals, spec->name), "buildable", FALSE);
    FOR_EACH (const char, virtual, component->total.spack_provides) {
        json_set_flag(settings_of(externals, virtual), "buildable", FALSE);
        prefer(externals, virtual, spec);
    }
}

static gboolean add_component(const Externals *externals, const Component *component,
                              GError **error)
{
    Installed installed = installed_component(component);
    SpackSpec spec = spack_spec_new(externals->arena, component->name, installed.version);
    spack_spec_add(externals->arena, &spec, component->total.spack);
    /* Spack cannot read a name such as solver++, and would stop at it. */
    if (text_is(spec.name, NOT_HANDED_ON) || !text_matches(spec.name, form_spack_name.regex))
        return TRUE;
    g_autoptr(Json) entry = entry_new(externals, &spec, installed.prefix);
    if (!add_compilers(externals, component, entry, error))
        return FALSE;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    add_uses(externals, component, seen, entry);
    const char *id = add_entry(externals, &spec, entry);
    if (component->total.spack || component->total.spack_provides->len) {
        g_hash_table_insert(externals->by_component, (gpointer)component, (gpointer)id);
        forbid_others(externals, component, &spec);
    }
    return TRUE;
}

/* One that is spread over the system's folders is not laid out as Spack expects. */
static void add_sdk(const Externals *externals, const Sdk *sdk)
{
    Arena *arena = externals->arena;
    FOR_EACH (const GpuSpackPackage, package, sdk->runtime ? sdk->gpu->spack : NULL) {
        SpackSpec spec = spack_spec_new(arena, package->name, sdk->version);
        g_autofree char *prefix = path_join(sdk->runtime, package->folder);
        g_autoptr(Json) entry = entry_new(externals, &spec, prefix);
        Json *programs = package->cc || package->cxx ? add_programs(entry) : NULL;
        if (package->cc)
            json_set(programs, "c", arena_take(arena, path_join(prefix, package->cc)));
        if (package->cxx)
            json_set(programs, "cxx", arena_take(arena, path_join(prefix, package->cxx)));
        add_entry(externals, &spec, entry);
    }
}

Json *spack_describe(const Staged *staged, GError **error)
{
    Arena *arena = staged->plan->arena;
    g_autoptr(Json) document = json_object_new_object();
    g_autoptr(GHashTable) by_component = g_hash_table_new(NULL, NULL);
    const Externals externals = {arena, json_add_object(document, "packages"), arena_map(arena),
                                 by_component, staged->components};
    FOR_EACH (const Component, component, staged->components)
        if (!add_component(&externals, component, error))
            return NULL;
    FOR_EACH (const Sdk, sdk, staged->plan->target->sdks)
        add_sdk(&externals, sdk);
    return g_steal_pointer(&document);
}
