#include "model/recipe.h"

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "model/condition.h"
#include "model/forms.h"
#include "model/recipe_version.h"
#include "model/schemas.h"
#include "model/spack_spec.h"

#include <string.h>

/* Lmod turns a family into the name of a shell variable. */
static const Form form_family = {"^[a-z][a-z0-9_]*$", "lower-case letters, digits and '_'"};
static const Form form_prose = {"^[^\\x1a]*$", "text without a Ctrl-Z, which dpkg cannot read"};
static const Form form_source = {
    "^(https?|ftp|file|apt|conda)://[^\\x00-\\x1f]+$",
    "a URL that starts with https://, http://, ftp://, file://, apt:// or conda://"};
static const Form form_soname = {"^[^/\\s]*(\\.so[^/\\s]*|\\*)$",
                                 "a glob over sonames, such as libblas.so*"};
static const Form form_cpe = {"^[a-z0-9][a-z0-9._+-]*:[a-z0-9][a-z0-9._+-]*$",
                              "VENDOR:PRODUCT as the NVD spells them, such as openpmix:openpmix"};
static const Form form_purl = {
    "^pkg:[a-z][a-z0-9.-]*(/[\\w.~%-]+)+(@[\\w.~%-]*\\{\\{version\\}\\}[\\w.~%-]*)?$",
    "a package URL such as pkg:pypi/mpi4py or pkg:github/openucx/ucx@v{{version}}"};

/* clang-format off */
static const Schema version_from_schema = {SCHEMA(VersionFrom,
    FIELD(VersionFrom, NULL, WHERE, where),
    FIELD(VersionFrom, "file", TEXT, file, .form = &form_relative),
    FIELD(VersionFrom, "find", STRINGS, find, .required = TRUE),
    FIELD(VersionFrom, "format", TEXT, format, .form = &form_line))};

const Schema identity_schema = {SCHEMA(Identity,
    FIELD(Identity, "cpe", TEXT, cpe, .form = &form_cpe),
    FIELD(Identity, "purl", TEXT, purl, .form = &form_purl),
    FIELD(Identity, "version-from", RECORD, version, .schema = &version_from_schema))};

static const Schema embedded_schema = {SCHEMA(Embedded,
    FIELD(Embedded, "source", TEXT, source, .required = TRUE, .form = &form_relative),
    FIELD(Embedded, "license", TEXT, license, .form = &form_line),
    FIELD(Embedded, "unless-flags", STRINGS, unless_flags),
    FIELD(Embedded, NULL, INLINE, identity, .schema = &identity_schema))};

static const Schema split_schema = {SCHEMA(Split,
    FIELD(Split, "runtime", STRINGS, runtime, .form = &form_relative),
    FIELD(Split, "devel", STRINGS, devel, .form = &form_relative),
    FIELD(Split, "doc", STRINGS, doc, .form = &form_relative),
    FIELD(Split, "gpu", STRINGS, gpu, .form = &form_relative))};

const Schema fragment_schema = {SCHEMA(Fragment,
    FIELD(Fragment, NULL, WHERE, where),
    FIELD(Fragment, "flags", STRINGS, flags),
    FIELD(Fragment, "flags", NODE, written_flags),
    FIELD(Fragment, "unchecked-flags", STRINGS, unchecked_flags),
    FIELD(Fragment, "drop-flags", STRINGS, drop_flags),
    FIELD(Fragment, "part-flags", PAIRS, part_flags),
    FIELD(Fragment, "passes", PAIRS, passes, .form = &form_name),
    FIELD(Fragment, "omit-parts", STRINGS, omit_parts),
    FIELD(Fragment, "beside", PAIRS, beside),
    FIELD(Fragment, "uses", STRINGS, uses, .form = &form_name),
    FIELD(Fragment, "build-uses", STRINGS, build_uses, .form = &form_name),
    FIELD(Fragment, "may-use", STRINGS, may_use, .form = &form_name),
    FIELD(Fragment, "needs", STRINGS, needs),
    FIELD(Fragment, "build-needs", STRINGS, build_needs),
    FIELD(Fragment, "env", PAIRS, env, .form = &form_variable),
    FIELD(Fragment, "expect", STRINGS, expect, .form = &form_relative),
    FIELD(Fragment, "expect-in", PAIRS, expect_in, .form = &form_relative),
    FIELD(Fragment, "remove", STRINGS, remove, .form = &form_relative),
    FIELD(Fragment, "config-links", STRINGS, config_links, .form = &form_relative),
    FIELD(Fragment, "keep-files", STRINGS, keep_files, .form = &form_relative),
    FIELD(Fragment, "patches", STRINGS, patches),
    FIELD(Fragment, "prepare", COMMANDS, prepare),
    FIELD(Fragment, "split", RECORD, split, .schema = &split_schema),
    FIELD(Fragment, "opens-gpu", STRINGS, opens_gpu, .form = &form_relative),
    FIELD(Fragment, "links-gpu", STRINGS, links_gpu, .form = &form_relative),
    FIELD(Fragment, "device-code", STRINGS, device_code, .form = &form_relative),
    FIELD(Fragment, "build-records", STRINGS, build_records, .form = &form_relative),
    FIELD(Fragment, "drop-variables", STRINGS, drop_variables, .form = &form_variable),
    FIELD(Fragment, "runtime-requires", STRINGS, runtime_requires),
    FIELD(Fragment, "devel-requires", STRINGS, devel_requires),
    FIELD(Fragment, "spack", TEXT, spack, .form = &form_spack_spec),
    FIELD(Fragment, "spack-provides", STRINGS, spack_provides, .form = &form_spack_name),
    FIELD(Fragment, "easybuild", STRINGS, easybuild, .form = &form_easybuild_name),
    FIELD(Fragment, "note", TEXT, note),
    FIELD(Fragment, "refuse", TEXT, refuse))};

const Schema build_schema = {SCHEMA(BuildSpec,
    FIELD(BuildSpec, NULL, WHERE, where),
    FIELD(BuildSpec, "system", TEXT, system_name, .required = TRUE, .form = &form_name),
    FIELD(BuildSpec, "subfolder", TEXT, subfolder, .form = &form_relative),
    FIELD(BuildSpec, "commands", RECORD, commands, .schema = &commands_schema),
    FIELD(BuildSpec, "test", FLAG, runs_tests),
    FIELD(BuildSpec, "flags", STRINGS, flags),
    FIELD(BuildSpec, "flags", NODE, written_flags),
    FIELD(BuildSpec, "optimizes", FLAG, optimizes))};

const Schema pinned_archive_schema = {SCHEMA(PinnedArchive,
    FIELD(PinnedArchive, "url", TEXT, url, .required = TRUE, .form = &form_source),
    FIELD(PinnedArchive, "into", TEXT, into, .form = &form_relative),
    FIELD(PinnedArchive, "sha256", TEXT, sha256, .required = TRUE, .form = &form_sha256))};

static const Schema version_schema = {SCHEMA(RecipeVersion,
    FIELD(RecipeVersion, "url", TEXT, url, .form = &form_source),
    FIELD(RecipeVersion, "sha256", TEXT, sha256, .form = &form_sha256),
    FIELD(RecipeVersion, "folder", TEXT, folder, .form = &form_line),
    FIELD(RecipeVersion, "more-archives", LIST, more_archives, .schema = &pinned_archive_schema),
    FIELD(RecipeVersion, "not-built", FLAG, is_not_built),
    FIELD(RecipeVersion, "build", RECORD, build, .schema = &build_schema),
    FIELD(RecipeVersion, "license", TEXT, license, .form = &form_line),
    FIELD(RecipeVersion, "redistribution", TEXT, redistribution, .form = &form_line),
    FIELD(RecipeVersion, "tuning", NODE, unused),
    FIELD(RecipeVersion, NULL, INLINE, fragment, .schema = &fragment_schema))};

static const Schema when_schema = {SCHEMA(When,
    FIELD(When, "when", MAP, inner, .schema = &when_schema),
    FIELD(When, NULL, INLINE, fragment, .schema = &fragment_schema))};

static const Schema part_schema = {SCHEMA(Part,
    FIELD(Part, NULL, WHERE, where),
    FIELD(Part, "source", TEXT, source, .required = TRUE, .form = &form_relative),
    FIELD(Part, "license", TEXT, license, .form = &form_line),
    FIELD(Part, "license-files", STRINGS, license_files, .form = &form_relative),
    FIELD(Part, NULL, INLINE, identity, .schema = &identity_schema),
    FIELD(Part, "after", STRINGS, after),
    FIELD(Part, "build", RECORD, build, .required = TRUE, .schema = &build_schema),
    FIELD(Part, "takes-flags", STRINGS, takes_flags),
    FIELD(Part, "expect", STRINGS, expect, .form = &form_relative),
    FIELD(Part, "remove", STRINGS, remove, .form = &form_relative))};

static const Schema module_schema = {SCHEMA(ModuleSpec,
    FIELD(ModuleSpec, "family", TEXT, family, .form = &form_family),
    FIELD(ModuleSpec, "set", PAIRS, set, .form = &form_module_variable),
    FIELD(ModuleSpec, "prepend", PAIRS, prepend, .form = &form_module_variable))};

const Schema recipe_schema = {SCHEMA(Recipe,
    FIELD(Recipe, "name", TEXT, name, .required = TRUE, .form = &form_name),
    FIELD(Recipe, "summary", TEXT, summary, .required = TRUE, .form = &form_line),
    FIELD(Recipe, "description", TEXT, description, .form = &form_prose),
    FIELD(Recipe, "homepage", TEXT, homepage, .form = &form_line),
    FIELD(Recipe, "license", TEXT, license, .required = TRUE, .form = &form_line),
    FIELD(Recipe, "license-files", STRINGS, license_files, .form = &form_relative),
    FIELD(Recipe, "redistribution", TEXT, redistribution, .form = &form_line),
    FIELD(Recipe, NULL, INLINE, identity, .schema = &identity_schema),
    FIELD(Recipe, "url", TEXT, url, .form = &form_url),
    FIELD(Recipe, "versions", MAP, versions, .required = TRUE, .form = &form_recipe_version,
          .schema = &version_schema),
    FIELD(Recipe, "not-built", FLAG, is_not_built),
    FIELD(Recipe, "optional-submodules", STRINGS, optional_submodules, .form = &form_relative),
    FIELD(Recipe, "provides", STRINGS, provides, .form = &form_name),
    FIELD(Recipe, "stands-in-for", STRINGS, stands_in_for, .form = &form_soname),
    FIELD(Recipe, "network", TEXT, network, .form = &form_name),
    FIELD(Recipe, "features", PAIRS, features, .form = &form_name),
    FIELD(Recipe, "accompanies", TEXT, accompanies, .form = &form_name),
    FIELD(Recipe, "cpu-only", FLAG, is_cpu_only),
    FIELD(Recipe, "build", RECORD, build, .required = TRUE, .schema = &build_schema),
    FIELD(Recipe, NULL, INLINE, fragment, .schema = &fragment_schema),
    FIELD(Recipe, "when", MAP, when, .schema = &when_schema),
    FIELD(Recipe, "parts", MAP, parts, .form = &form_name, .schema = &part_schema),
    FIELD(Recipe, "embedded", MAP, embedded, .form = &form_name, .schema = &embedded_schema),
    FIELD(Recipe, "dependent-env", PAIRS, dependent_env, .form = &form_variable),
    FIELD(Recipe, "module", RECORD, module, .schema = &module_schema))};

static const Schema leftovers_schema = {SCHEMA(LeftoverRules,
    FIELD(LeftoverRules, "names", STRINGS, names),
    FIELD(LeftoverRules, "configured", STRINGS, configured),
    FIELD(LeftoverRules, "projects", STRINGS, projects),
    FIELD(LeftoverRules, "startup-files", STRINGS, startup_files),
    FIELD(LeftoverRules, "sources", STRINGS, sources))};

const Schema layout_schema = {SCHEMA(RecipeDefaults,
    FIELD(RecipeDefaults, "split", RECORD, split, .schema = &split_schema),
    FIELD(RecipeDefaults, "license-files", STRINGS, license_files),
    FIELD(RecipeDefaults, "system-needs", PAIRS, system_needs),
    FIELD(RecipeDefaults, "leftovers", RECORD, leftovers, .schema = &leftovers_schema),
    FIELD(RecipeDefaults, "compiler-names", PAIRS, compiler_names),
    FIELD(RecipeDefaults, "cpu-flags", PAIRS, cpu_flags),
    FIELD(RecipeDefaults, "module-paths", PAIRS, module_paths, .form = &form_variable),
    FIELD(RecipeDefaults, "fortran-modules", STRINGS, fortran_modules),
    FIELD(RecipeDefaults, "networks", STRINGS, networks, .form = &form_tag),
    FIELD(RecipeDefaults, "architectures", STRINGS, architectures),
    FIELD(RecipeDefaults, "library-facts", STRINGS, library_facts),
    FIELD(RecipeDefaults, "consumer-files", STRINGS, consumer_files),
    FIELD(RecipeDefaults, "run-time-files", STRINGS, run_time_files),
    FIELD(RecipeDefaults, "build-records", STRINGS, build_records),
    FIELD(RecipeDefaults, "versions-from", LIST, versions_from, .schema = &version_from_schema),
    FIELD(RecipeDefaults, "data-folders", STRINGS, data_folders),
    FIELD(RecipeDefaults, "system-folders", STRINGS, system_folders))};
/* clang-format on */

static gboolean check_part_order(const Recipe *recipe, GError **error)
{
    g_autoptr(GPtrArray) earlier = strings_new();
    FOR_EACH (const Part, part, recipe->parts) {
        FOR_EACH (const char, other, part->after) {
            if (strings_contain(earlier, other))
                continue;
            g_autofree char *advice = text_suggest(other, earlier);
            return fail(error, ERROR_INPUT, "%s: no part '%s' stands before '%s'\n%s", part->where,
                        other, part->name, advice);
        }
        strings_add(earlier, part->name, NULL);
    }
    return TRUE;
}

static gboolean check_version_from(const VersionFrom *rule, GError **error)
{
    int groups = 0;
    FOR_EACH (const char, pattern, rule->find) {
        const GRegex *regex = regex_for(pattern, G_REGEX_MULTILINE);
        if (!regex || g_regex_get_capture_count(regex) == 0)
            return fail(error, ERROR_INPUT,
                        "%s: '%s' is no regular expression with a group\nPut the version in "
                        "parentheses, such as '^version=(\\S+)'.",
                        rule->where, pattern);
        groups += g_regex_get_capture_count(regex);
    }
    for (const char *at = rule->format; at && (at = strchr(at, '$')); at++)
        if (g_ascii_digit_value(at[1]) < 1 || g_ascii_digit_value(at[1]) > groups)
            return fail(error, ERROR_INPUT,
                        "%s: '%.2s' in 'format' names no group of 'find'\nUse $1 to $%d.",
                        rule->where, at, groups);
    return TRUE;
}

static gboolean check_identities(const Recipe *recipe, GError **error)
{
    FOR_EACH (const Part, part, recipe->parts)
        if (!check_version_from(&part->identity.version, error))
            return FALSE;
    FOR_EACH (const Embedded, embedded, recipe->embedded)
        if (!check_version_from(&embedded->identity.version, error))
            return FALSE;
    return check_version_from(&recipe->identity.version, error);
}

const Commands *build_spec_commands(const BuildSpec *build, Phase phase)
{
    return build->commands.of[phase]->len ? &build->commands : &build->system->commands;
}

/* The system's search paths count as if the recipe's module listed them. */
static void add_search_paths(Arena *arena, Recipe *recipe, const BuildSystem *system,
                             const char *prefix)
{
    FOR_EACH (const Pair, variable, system->search_paths) {
        Pair *folders = arena_new0(arena, Pair);
        *folders = (Pair){variable->name, variable->where, NULL, arena_strings(arena)};
        FOR_EACH (const char, folder, variable->values)
            strings_addf(folders->values, "%s/%s", prefix, folder);
        g_ptr_array_add(recipe->module.prepend, folders);
    }
}

static gboolean settle_build(const Catalog *catalog, Recipe *recipe, BuildSpec *build,
                             GError **error)
{
    const char *name = build->system_name;
    if (!(build->system = build_system_load(catalog, name, error))) {
        if (!catalog_find(catalog, DATA_BUILD_SYSTEM, name, NULL))
            g_prefix_error(error, "%s: ", build->where);
        return FALSE;
    }
    build->runs_tests |= build->commands.of[PHASE_TEST]->len > 0;
    if (!build_spec_commands(build, PHASE_INSTALL)->of[PHASE_INSTALL]->len)
        return fail(error, ERROR_INPUT,
                    "%s: the build system '%s' has no install command\nAdd one there: commands: "
                    "{install: [[PROGRAM, ARGUMENT]]}",
                    build->where, name);
    if (build->runs_tests && !build_spec_commands(build, PHASE_TEST)->of[PHASE_TEST]->len)
        return fail(error, ERROR_INPUT,
                    "%s: the build system '%s' has no test command\nAdd one there: commands: "
                    "{test: [[PROGRAM, ARGUMENT]]}",
                    build->where, name);
    add_search_paths(catalog->arena, recipe, build->system,
                     build == &recipe->build ? "{{prefix}}" : "{{bundled}}");
    return TRUE;
}

static gboolean settle_builds(const Catalog *catalog, Recipe *recipe, GError **error)
{
    if (!settle_build(catalog, recipe, &recipe->build, error))
        return FALSE;
    FOR_EACH (Part, part, recipe->parts)
        if (!settle_build(catalog, recipe, &part->build, error))
            return FALSE;
    return TRUE;
}

/* The recipe's own builds must not have been settled yet. */
static gboolean give_recipe(const Catalog *catalog, const Recipe *recipe, RecipeVersion *version,
                            GError **error)
{
    version->recipe = recipe;
    if (!version->build.system_name && !version->license && !version->redistribution)
        return TRUE;
    Recipe *varied = version_vary_recipe(catalog->arena, recipe, version);
    version->recipe = varied;
    if (!settle_builds(catalog, varied, error))
        return FALSE;
    if (version->build.system_name && varied->build.system->is_prebuilt)
        recipe_drop_compiling(catalog->arena, varied);
    return TRUE;
}

char *fragment_find_patch(const Catalog *catalog, const Fragment *fragment, const char *patch,
                          GError **error)
{
    g_autofree char *path = catalog_find_patch(catalog, fragment->where, patch);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR)
               ? g_steal_pointer(&path)
               : fail_null(
                     error, ERROR_INPUT,
                     "%s: there is no patch %s\nA patch's path starts at the file that names it.",
                     fragment->where, path);
}

gboolean recipe_provides(const Recipe *recipe, const char *name)
{
    return recipe->provides->len ? strings_contain(recipe->provides, name)
                                 : text_is(recipe->module.family, name);
}

GPtrArray *recipe_usable_names(const Catalog *catalog, const GPtrArray *used)
{
    GPtrArray *known = catalog_names(catalog, DATA_RECIPE);
    gboolean are_recipes = TRUE;
    FOR_EACH (const char, name, used)
        are_recipes &= strings_contain(known, name);
    for (guint i = 0, count = are_recipes ? 0 : known->len; i < count; i++) {
        const Recipe *other = recipe_load(catalog, list_item(known, i), NULL);
        strings_merge(known, other ? other->provides : NULL);
        if (other && other->module.family)
            strings_add_once(known, other->module.family);
    }
    return known;
}

gboolean recipe_is_from_sdk(const Recipe *recipe)
{
    return list_find(recipe->versions, VERSION_OF_SDK) != NULL;
}

static void flatten_conditions(Arena *arena, const GPtrArray *written, const char *outer,
                               GPtrArray *flat)
{
    FOR_EACH (When, when, written) {
        if (outer)
            when->name = arena_take(arena, condition_both(outer, when->name));
        g_ptr_array_add(flat, when);
        flatten_conditions(arena, when->inner, when->name, flat);
    }
}

static Recipe *read_recipe(const Catalog *catalog, const char *name, GError **error)
{
    const char *path = catalog_find(catalog, DATA_RECIPE, name, error);
    Recipe *recipe = path ? schema_read(catalog->arena, &recipe_schema, path, error) : NULL;
    if (!recipe || !check_part_order(recipe, error) || !check_identities(recipe, error))
        return NULL;
    if (!text_is(recipe->name, name))
        return fail_null(error, ERROR_INPUT,
                         "%s: the recipe is named '%s'\nName the file and the recipe alike.", path,
                         recipe->name);
    const GPtrArray *written = recipe->when;
    recipe->when = arena_list(catalog->arena);
    flatten_conditions(catalog->arena, written, NULL, recipe->when);
    if (recipe->homepage)
        recipe->homepage = arena_take(catalog->arena, url_without_login(recipe->homepage));
    if (recipe->accompanies)
        strings_add_once(recipe->fragment.uses, recipe->accompanies);
    FOR_EACH (RecipeVersion, version, recipe->versions)
        if (!give_recipe(catalog, recipe, version, error))
            return NULL;
    if (!settle_builds(catalog, recipe, error))
        return NULL;
    FOR_EACH (const Pair, variable, recipe->module.set)
        if (!variable->text)
            return fail_null(error, ERROR_INPUT,
                             "%s: %s must be text, not a list\nLists belong under 'prepend'.",
                             variable->where, variable->name);
    FOR_EACH (RecipeVersion, version, recipe->versions)
        if (!version_settle_source(catalog->arena, version, error))
            return NULL;
    return recipe;
}

const Recipe *recipe_load(const Catalog *catalog, const char *name, GError **error)
{
    Recipe *recipe = catalog->recipes ? g_hash_table_lookup(catalog->recipes, name) : NULL;
    if (!recipe && (recipe = read_recipe(catalog, name, error)) && catalog->recipes)
        g_hash_table_insert(catalog->recipes, (gpointer)recipe->name, recipe);
    return recipe;
}

const RecipeDefaults *recipe_defaults_load(const Catalog *catalog, GError **error)
{
    const char *path = catalog_find(catalog, DATA_COMMON, "layout", error);
    RecipeDefaults *defaults =
        path ? schema_read(catalog->arena, &layout_schema, path, error) : NULL;
    FOR_EACH (const VersionFrom, rule, defaults ? defaults->versions_from : NULL)
        if (!check_version_from(rule, error))
            return NULL;
    /* A user's copy of the file need not list these. */
    const Catalog shipped = catalog_shipped_only(catalog);
    if (defaults && list_item(catalog->own, 0)) {
        const RecipeDefaults *original = recipe_defaults_load(&shipped, error);
        if (!original)
            return NULL;
        if (!defaults->networks->len)
            defaults->networks = original->networks;
        if (!defaults->compiler_names->len)
            defaults->compiler_names = original->compiler_names;
        if (!defaults->architectures->len)
            defaults->architectures = original->architectures;
        if (!defaults->cpu_flags->len)
            defaults->cpu_flags = original->cpu_flags;
        if (!defaults->versions_from->len)
            defaults->versions_from = original->versions_from;
        if (!defaults->leftovers.configured->len)
            defaults->leftovers = original->leftovers;
    }
    return defaults;
}
