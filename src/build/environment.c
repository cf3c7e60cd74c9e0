/* The variables with which a Unit is built. */

#include "base/digest.h"
#include "base/list.h"
#include "base/template.h"
#include "base/text.h"
#include "build/steps.h"
#include "model/paths.h"
#include "plan/places.h"
#include "plan/wrappers.h"
#include "root/accounts.h"

#include <string.h>

const GPtrArray *unit_sdks(const Unit *unit)
{
    return unit->part ? NULL : unit->component->sdks;
}

static void add_used(const Component *component, GHashTable *used)
{
    if (g_hash_table_add(used, (gpointer)component))
        FOR_EACH (const Component, other, component->uses)
            add_used(other, used);
}

GPtrArray *units_at_run_time(const Unit *unit, const GPtrArray *earlier)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    add_used(unit->component, used);
    GPtrArray *units = arena_list(unit->component->target->arena);
    FOR_EACH (Unit, other, earlier)
        if (g_hash_table_contains(used, other->component))
            g_ptr_array_add(units, other);
    return units;
}

/* What a Unit is built on. */
typedef struct {
    const Unit *unit;
    const GPtrArray *earlier;
    const GPtrArray *at_run_time;
    const char *stage;
} Ground;

/* The folders of some Units that match the globs. */
static GPtrArray *find_folders(const Ground *ground, const GPtrArray *units, const GPtrArray *globs)
{
    GPtrArray *folders = strings_new();
    FOR_EACH (const Unit, other, units) {
        if (ground->stage)
            places_find(globs, other == ground->unit ? ground->stage : other->tree, other->prefix,
                        folders);
        FOR_EACH (const char, glob, ground->stage ? NULL : globs)
            strings_addf(folders, "%s/%s", other->prefix, glob);
    }
    return folders;
}

/* Each folder after `before`, joined. */
static char *each(const GPtrArray *folders, const char *before, const char *separator)
{
    g_autoptr(GPtrArray) words = strings_new();
    FOR_EACH (const char, folder, folders)
        strings_addf(words, "%s%s", before, folder);
    return strings_join(words, separator);
}

/* Without .la files libtool knows no dependency's folder, so the run paths are given outright.
 * DT_RPATH, unlike DT_RUNPATH, outranks LD_LIBRARY_PATH: a library always loads the very
 * dependencies that it was built with. */
static void add_link_variables(const Ground *ground, GPtrArray *env)
{
    const Unit *unit = ground->unit;
    const GPtrArray *globs = places_of_libraries(unit->component->target);
    g_autoptr(GPtrArray) libraries = find_folders(ground, ground->earlier, globs);
    g_autoptr(GPtrArray) on_nodes = find_folders(ground, ground->at_run_time, globs);
    g_autoptr(GPtrArray) at_run_time = strings_new();
    strings_addf(at_run_time, "%s/lib", unit->prefix);
    strings_merge(at_run_time, on_nodes);
    FOR_EACH (const BuildMount, mount, unit->component->target->mounts) {
        strings_extend(libraries, mount->library_folders);
        strings_merge(at_run_time, mount->library_folders);
    }
    const GPtrArray *sdks = unit_sdks(unit);
    FOR_EACH (const Sdk, sdk, sdks)
        strings_merge(at_run_time, sdk->run_paths);
    g_autofree char *run_path = strings_join(at_run_time, ":");
    g_autofree char *run_flags = each(at_run_time, " -Wl,-rpath,", "");
    g_autofree char *link_flags = each(libraries, " -L", "");
    /* The libraries that an SDK itself needs are not in the root. */
    const char *tolerance = list_item(sdks, 0) ? " -Wl,--allow-shlib-undefined" : "";
    strings_addf(env, "LDFLAGS=-Wl,--disable-new-dtags%s%s%s", tolerance, link_flags, run_flags);
    strings_addf(env, "LD_RUN_PATH=%s", run_path);
}

static void add_list(GPtrArray *env, const char *name, const GPtrArray *folders, const char *before,
                     const char *separator)
{
    g_autofree char *list = each(folders, before, separator);
    if (*list)
        strings_addf(env, "%s=%s", name, list);
}

static void add_header_flags(const Ground *ground, GPtrArray *env)
{
    g_autoptr(GPtrArray) globs = strings_split("include", " ");
    g_autoptr(GPtrArray) folders = find_folders(ground, ground->earlier, globs);
    FOR_EACH (const BuildMount, mount, ground->unit->component->target->mounts)
        strings_extend(folders, mount->include_folders);
    add_list(env, "CPPFLAGS", folders, "-I", " ");
}

static void add_programs(const Ground *ground, GPtrArray *folders)
{
    /* Stand-ins for the programs of parts that are still being built. */
    if (list_item(ground->unit->beside, 0)) {
        g_autofree char *bundled =
            g_strconcat(ground->unit->component->names.prefix, "/" BUNDLED_FOLDER "/bin", NULL);
        strings_add_once(folders, bundled);
    }
    FOR_EACH (const Sdk, sdk, unit_sdks(ground->unit))
        if (sdk->has_compiler)
            strings_addf(folders, "%s/bin", sdk->toolkit);
    strings_add(folders, folders->len ? SYSTEM_PATH : NULL, NULL);
}

/* As the modules of the earlier Units set them, and then the site's mounts. Run paths take the
 * place of LD_LIBRARY_PATH, which would also reach the compiler. */
static void add_search_paths(const Ground *ground, GPtrArray *env)
{
    const Target *target = ground->unit->component->target;
    FOR_EACH (const Pair, row, target->defaults->module_paths) {
        if (text_is(row->name, LIBRARY_VARIABLE) || places_has_default(row->name))
            continue;
        g_autoptr(GPtrArray) folders = find_folders(ground, ground->earlier, row->values);
        FOR_EACH (const BuildMount, mount, target->mounts) {
            if (text_is(row->name, "PKG_CONFIG_PATH"))
                strings_extend(folders, mount->pkg_config_folders);
            else if (text_is(row->name, "CMAKE_PREFIX_PATH"))
                strings_add(folders, mount->path, NULL);
        }
        if (text_is(row->name, "PATH"))
            add_programs(ground, folders);
        add_list(env, row->name, folders, "", ":");
    }
}

/* One whose template comes to nothing is not set. */
static void add_rendered(const GPtrArray *variables, Json *values, GPtrArray *env)
{
    FOR_EACH (const Pair, variable, variables) {
        g_autofree char *value =
            variable->text
                ? template_render(variable->text, values, escape_none, variable->where, NULL)
                : NULL;
        if (value && *value)
            strings_addf(env, "%s=%s", variable->name, value);
    }
}

static void add_application_variables(const Unit *unit, const GPtrArray *earlier, GPtrArray *env)
{
    FOR_EACH (const Unit, other, unit->component->is_application ? earlier : NULL)
        if (!other->part)
            add_rendered(other->component->variables, other->component->values, env);
    FOR_EACH (const Sdk, sdk, unit_sdks(unit)) {
        gboolean has_compiler = sdk->has_compiler;
        /* A distro's compiler knows where its files are, and would look in the wrong place. */
        if (!has_compiler && component_toolkit(unit->component, sdk))
            continue;
        g_autoptr(Json) values = json_object_new_object();
        json_set(values, "home", has_compiler ? sdk->toolkit : sdk->view);
        json_set(values, "cxx", component_compiler(unit->component, &languages[LANGUAGE_CXX]));
        json_set_flag(values, "has-compiler", has_compiler);
        if (has_compiler || unit->component->is_application)
            add_rendered(sdk->gpu->variables, values, env);
    }
}

const char *unit_exports(const Unit *unit)
{
    const Component *component = unit->component;
    g_autoptr(GPtrArray) words = strings_new();
    add_rendered(unit->part ? NULL : component->variables, component->values, words);
    FOR_EACH (const Unit, earlier, unit->after)
        strings_add(words, earlier->exports, NULL);
    g_autoptr(Digest) digest = digest_new();
    digest_add_strings(digest, words);
    return arena_take(component->target->arena, digest_key(digest));
}

/* The last one counts. */
static const char *value_of(const GPtrArray *env, const char *name)
{
    size_t length = strlen(name);
    for (guint i = env->len; i-- > 0;) {
        const char *variable = list_item(env, i);
        if (strncmp(variable, name, length) == 0 && variable[length] == '=')
            return variable + length + 1;
    }
    return text_is(name, "PATH") ? SYSTEM_PATH : NULL;
}

static void prepend(GPtrArray *env, const char *name, const char *folders)
{
    const char *before = value_of(env, name);
    if (*folders)
        strings_addf(env, "%s=%s%s%s", name, folders, before ? ":" : "", before ? before : "");
}

/* What the earlier components hand on: the search paths of their modules, such as PYTHONPATH, and
 * the variables that lead their compiler wrappers to ours. */
static void add_handed_on(const GPtrArray *earlier, GPtrArray *env)
{
    FOR_EACH (const Unit, other, earlier) {
        const Component *component = other->component;
        if (other->part)
            continue;
        add_rendered(component->recipe->dependent_env, component->values, env);
        FOR_EACH (const Pair, variable, component->recipe->module.prepend) {
            g_autoptr(GPtrArray) folders = strings_new();
            template_render_each(variable->values, component->values, variable->where, folders,
                                 NULL);
            g_autofree char *joined = strings_join(folders, ":");
            prepend(env, variable->name, joined);
        }
    }
}

/* Set outright, the flags would lose the way to what the Unit uses. */
static void add_own(const Unit *unit, GPtrArray *env)
{
    FOR_EACH (const Pair, variable, unit->env) {
        const char *name = variable->name;
        g_autofree char *joined = strings_join(variable->values, ":");
        if (text_is(name, "LDFLAGS") || text_is(name, "CPPFLAGS")) {
            const char *before = value_of(env, name);
            g_autofree char *flags = strings_join(variable->values, " ");
            strings_addf(env, "%s=%s%s%s", name, before ? before : "", before ? " " : "", flags);
        } else if (!variable->text || text_is(name, "PATH")) {
            prepend(env, name, joined);
        } else {
            strings_addf(env, "%s=%s", name, variable->text);
        }
    }
}

GPtrArray *unit_environment(const Unit *unit, const GPtrArray *earlier,
                            const GPtrArray *at_run_time, const char *stage)
{
    const Component *component = unit->component;
    gboolean is_wrapped = component_is_wrapped(component);
    GPtrArray *env = strings_new();
    /* First, so that none of them takes the place of ours. */
    add_application_variables(unit, earlier, env);
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        strings_addf(env, "%s=%s", languages[i].variable,
                     component_compiler(component, &languages[i]));
    /* Or configure would find a wrapper on PATH, and record a name that the nodes may lack. */
    if (is_wrapped)
        strings_addf(env, "F77=%s", component_compiler(component, &languages[LANGUAGE_FORTRAN]));
    strings_add(env, "HOSTNAME=" BUILD_HOST, NULL);
    strings_addf(env, "SOURCE_DATE_EPOCH=%" G_GINT64_FORMAT, component->target->options.timestamp);
    const Ground ground = {unit, earlier, at_run_time, stage};
    add_link_variables(&ground, env);
    add_header_flags(&ground, env);
    add_search_paths(&ground, env);
    add_handed_on(earlier, env);
    add_own(unit, env);
    if (is_wrapped)
        prepend(env, "PATH", BUILD_WRAPPERS_PATH);
    return env;
}
