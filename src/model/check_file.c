#include "model/check_file.h"

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/schema.h"
#include "base/text.h"
#include "model/compiler.h"
#include "model/condition.h"
#include "model/forms.h"
#include "model/schemas.h"

static const Form form_ranks = {"^[1-9][0-9]{0,5}$", "a number of ranks"};

/* clang-format off */
static const Schema check_schema = {SCHEMA(NodeCheck,
    FIELD(NodeCheck, NULL, WHERE, where),
    FIELD(NodeCheck, "when", TEXT, condition),
    FIELD(NodeCheck, "commands", COMMANDS, commands, .required = TRUE),
    FIELD(NodeCheck, "prints", STRINGS, prints),
    FIELD(NodeCheck, "quiet", FLAG, is_quiet),
    FIELD(NodeCheck, "runtime", FLAG, is_for_runtime),
    FIELD(NodeCheck, "fortran", FLAG, needs_fortran),
    FIELD(NodeCheck, "device", FLAG, needs_device),
    FIELD(NodeCheck, "ranks", TEXT, ranks, .form = &form_ranks),
    FIELD(NodeCheck, "gpu", TEXT, gpu, .form = &form_name))};

const Schema check_file_schema = {SCHEMA(CheckFile,
    FIELD(CheckFile, "launcher", STRINGS, launcher),
    FIELD(CheckFile, "rank-env", PAIRS, rank_env, .form = &form_variable),
    FIELD(CheckFile, "for-shipped-recipe", FLAG, is_for_shipped_recipe),
    FIELD(CheckFile, "checks", MAP, checks, .form = &form_name, .schema = &check_schema))};
/* clang-format on */

static gboolean check_check(const NodeCheck *check, GError **error)
{
    if (check->commands->len == 0 || (check->needs_device && !check->gpu))
        return fail(error, ERROR_INPUT, "%s: the check %s has no %s\nAdd that there.", check->where,
                    check->name, check->commands->len ? "'gpu' for its 'device'" : "command");
    /* A launcher has messages of its own, and this host cannot tell which GPUs a node has. */
    if (check->ranks && (check->is_quiet || check->gpu))
        return fail(error, ERROR_INPUT,
                    "%s: the check %s has both 'ranks' and '%s'\nLeave one out.", check->where,
                    check->name, check->gpu ? "gpu" : "quiet");
    FOR_EACH (const char, pattern, check->prints) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, &cause);
        if (!regex)
            return fail(error, ERROR_INPUT, "%s: %s\n'prints' takes regular expressions.",
                        check->where, cause->message);
    }
    return TRUE;
}

static void add_compilers(const Catalog *catalog, const Report *report, GPtrArray *facts)
{
    Arena *arena = catalog->arena;
    const char *gcc = report ? report->root.gcc : NULL;
    const ReportCompiler system = {.name = SYSTEM_COMPILER, .version = gcc, .gfortran = gcc};
    const ReportCompiler *compiler = report && report->compiler.name ? &report->compiler : &system;
    pairs_add(arena, facts, "compiler", compiler->name);
    pairs_add(arena, facts, "gfortran", compiler->gfortran);
    const char *version = compiler->version || !report ? compiler->version : "";
    g_autoptr(GPtrArray) names = catalog_names(catalog, DATA_COMPILER);
    FOR_EACH (const char, name, names)
        pairs_add(arena, facts, arena_copy(arena, name),
                  text_is(name, compiler->name) ? version : NULL);
}

GPtrArray *check_facts(const Catalog *catalog, const RecipeDefaults *defaults, const Report *report,
                       const ReportComponent *own, const char *network)
{
    Arena *arena = catalog->arena;
    GPtrArray *facts = arena_list(arena);
    pairs_add(arena, facts, "network", network ? network : list_item(defaults->networks, 0));
    Pair *choice = list_item(facts, 0);
    strings_merge(choice->values, defaults->networks);
    FOR_EACH (const ReportComponent, component, report ? report->components : NULL)
        pairs_add(arena, facts, component->name, component->version);
    pairs_add(arena, facts, "gpu", report && report->sdks->len ? "" : NULL);
    pairs_add(arena, facts, "links-gpu", own && own->links_gpu ? "" : NULL);
    add_compilers(catalog, report, facts);
    g_autoptr(GPtrArray) recipes = catalog_names(catalog, DATA_RECIPE);
    FOR_EACH (const char, name, recipes)
        if (!list_find(facts, name))
            pairs_add(arena, facts, arena_printf(arena, "%s", name), NULL);
    return facts;
}

const CheckFile *check_file_load(const Catalog *catalog, const char *component,
                                 const GPtrArray *facts, GError **error)
{
    const char *path = catalog_find(catalog, DATA_CHECKS, component, NULL);
    if (!path)
        return arena_new0(catalog->arena, CheckFile);
    CheckFile *file = schema_read(catalog->arena, &check_file_schema, path, error);
    if (!file)
        return NULL;
    GPtrArray *holding = arena_list(catalog->arena);
    FOR_EACH (NodeCheck, check, file->checks) {
        gboolean holds = TRUE;
        if (!check_check(check, error) ||
            (check->condition &&
             !condition_holds(check->condition, facts, check->where, &holds, error)))
            return NULL;
        if (holds)
            g_ptr_array_add(holding, check);
    }
    file->checks = holding;
    g_autofree char *folder = g_path_get_dirname(path);
    file->folder = arena_take(catalog->arena, path_absolute(folder));
    return file;
}
