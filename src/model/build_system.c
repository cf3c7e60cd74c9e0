#include "model/build_system.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "model/forms.h"
#include "model/schemas.h"

#include <string.h>

/* clang-format off */
const Schema commands_schema = {SCHEMA(Commands,
    FIELD(Commands, NULL, WHERE, where),
    FIELD(Commands, "configure", COMMANDS, of[PHASE_CONFIGURE]),
    FIELD(Commands, "build", COMMANDS, of[PHASE_BUILD]),
    FIELD(Commands, "install", COMMANDS, of[PHASE_INSTALL]),
    FIELD(Commands, "test", COMMANDS, of[PHASE_TEST]))};

const Schema build_system_schema = {SCHEMA(BuildSystem,
    FIELD(BuildSystem, NULL, WHERE, where),
    FIELD(BuildSystem, "needs", STRINGS, needs),
    FIELD(BuildSystem, "build-needs", STRINGS, build_needs),
    FIELD(BuildSystem, "runtime-requires", STRINGS, runtime_requires),
    FIELD(BuildSystem, "env", PAIRS, env, .form = &form_variable),
    FIELD(BuildSystem, "search-paths", PAIRS, search_paths, .form = &form_variable),
    FIELD(BuildSystem, "gpu-arch-flag", TEXT, gpu_arch_flag),
    FIELD(BuildSystem, "bootstrap", FLAG, bootstraps),
    FIELD(BuildSystem, "tunable", FLAG, is_tunable),
    FIELD(BuildSystem, "remember", STRINGS, remember),
    FIELD(BuildSystem, "cflags-as-flags", FLAG, takes_cflags),
    FIELD(BuildSystem, "module-variables", FLAG, takes_module_variables),
    FIELD(BuildSystem, "prebuilt", FLAG, is_prebuilt),
    FIELD(BuildSystem, "unknown-flags", TEXT, unknown_flags),
    FIELD(BuildSystem, "check-flags-like", STRINGS, checks_flags_like, .form = &form_name),
    FIELD(BuildSystem, "clean", COMMANDS, clean),
    FIELD(BuildSystem, "commands", RECORD, commands, .schema = &commands_schema))};
/* clang-format on */

gboolean command_render(const GPtrArray *command, Json *values, const GPtrArray *flags,
                        const char *where, GPtrArray *argv, GError **error)
{
    FOR_EACH (const char, word, command) {
        if (word_index > 0 && text_is(word, FLAGS_ARGUMENT)) {
            strings_extend(argv, flags);
            continue;
        }
        char *argument = template_render(word, values, escape_none, where, error);
        if (!argument) {
            if (strstr(word, FLAGS_ARGUMENT))
                error_advise(error, FLAGS_ARGUMENT " must be a whole argument, after the program.");
            return FALSE;
        }
        g_ptr_array_add(argv, argument);
    }
    return TRUE;
}

gboolean commands_check(const Commands *commands, Json *values, GError **error)
{
    g_autoptr(GPtrArray) rendered = strings_new();
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        FOR_EACH (const GPtrArray, command, commands->of[phase])
            if (!command_render(command, values, NULL, commands->where, rendered, error))
                return FALSE;
    return TRUE;
}

gboolean variables_check(const GPtrArray *variables, Json *values, GError **error)
{
    g_autoptr(GPtrArray) rendered = strings_new();
    FOR_EACH (const Pair, variable, variables)
        if (!template_render_each(variable->values, values, variable->where, rendered, error))
            return FALSE;
    return TRUE;
}

char *build_system_gpu_flag(const BuildSystem *system, const char *variable,
                            const char *architectures, GError **error)
{
    g_autoptr(Json) values = json_object_new_object();
    json_set(values, "variable", variable);
    json_set(values, "architectures", architectures);
    return template_render(system->gpu_arch_flag, values, escape_none, system->where, error);
}

/* A build system serves every recipe, so it may name only the values that each one has. */
static gboolean check(const BuildSystem *system, GError **error)
{
    static const char *const names[] = {"name",       "version", "flavour", "prefix",
                                        "sysconfdir", "source",  "stage",   "jobs",
                                        "timestamp",  "cc",      "cxx",     "fc"};
    g_autoptr(Json) values = json_object_new_object();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        json_set(values, names[i], names[i]);
    FOR_EACH (const Pair, variable, system->search_paths)
        FOR_EACH (const char, folder, variable->values)
            if (!form_check(&form_relative, variable->where, folder, error))
                return FALSE;
    g_autofree char *flag =
        system->gpu_arch_flag ? build_system_gpu_flag(system, "", "", error) : g_strdup("");
    return flag && commands_check(&system->commands, values, error) &&
           variables_check(system->env, values, error);
}

static BuildSystem *read_system(const Catalog *catalog, const char *name, GError **error)
{
    const char *path = catalog_find(catalog, DATA_BUILD_SYSTEM, name, error);
    return path ? schema_read(catalog->arena, &build_system_schema, path, error) : NULL;
}

static gboolean gather_flag_checks(const Catalog *catalog, BuildSystem *system, GError **error)
{
    system->flag_checks = arena_strings(catalog->arena);
    strings_add(system->flag_checks, system->unknown_flags, NULL);
    FOR_EACH (const char, name, system->checks_flags_like) {
        const BuildSystem *other = read_system(catalog, name, error);
        if (!other) {
            g_prefix_error(error, "%s: ", system->where);
            return FALSE;
        }
        strings_add(system->flag_checks, other->unknown_flags, NULL);
    }
    return TRUE;
}

const BuildSystem *build_system_load(const Catalog *catalog, const char *name, GError **error)
{
    /* They are kept among the recipes, none of which has a space in its name. */
    g_autofree char *key = g_strconcat("build system ", name, NULL);
    BuildSystem *system = catalog->recipes ? g_hash_table_lookup(catalog->recipes, key) : NULL;
    if (system)
        return system;
    system = read_system(catalog, name, error);
    if (!system || !check(system, error) || !gather_flag_checks(catalog, system, error))
        return NULL;
    system->name = arena_copy(catalog->arena, name);
    if (catalog->recipes)
        g_hash_table_insert(catalog->recipes, (gpointer)arena_copy(catalog->arena, key), system);
    return system;
}
