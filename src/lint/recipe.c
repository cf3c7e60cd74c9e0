/* A build looks only at the conditions that hold. Here every one is taken to. */

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "lint/kinds.h"
#include "model/condition.h"
#include "plan/commands.h"

static void check_templates(const Linter *linter, const GPtrArray *texts, Json *values,
                            const char *where)
{
    g_autoptr(GPtrArray) rendered = strings_new();
    GError *error = NULL;
    template_render_each(texts, values, where, rendered, &error);
    lint_report(linter, &error);
}

static void check_patches(const Linter *linter, const Fragment *fragment)
{
    FOR_EACH (const char, patch, fragment->patches) {
        GError *error = NULL;
        g_autofree char *path G_GNUC_UNUSED =
            fragment_find_patch(linter->catalog, fragment, patch, &error);
        lint_report(linter, &error);
    }
}

typedef struct {
    const Linter *linter;
    const Recipe *recipe;
    Json *values;
    GPtrArray *needs; /* that some distro or SDK meets */
} Subject;

static void check_variables(const Subject *subject, const GPtrArray *variables)
{
    FOR_EACH (const Pair, variable, variables)
        check_templates(subject->linter, variable->values, subject->values, variable->where);
}

static void check_needs(const Linter *linter, const GPtrArray *needs, const GPtrArray *known,
                        const char *where)
{
    g_autoptr(GPtrArray) abstract = strings_new();
    FOR_EACH (const char, need, needs) {
        GError *error = NULL;
        need_check(linter->catalog, need, where, &error);
        lint_report(linter, &error);
        if (!need_is_direct(need))
            strings_add(abstract, need, NULL);
    }
    lint_among(linter, abstract, known, where, "no distro has packages for");
}

static void check_flags_are_taken(const Linter *linter, const BuildSpec *build,
                                  const GPtrArray *flags)
{
    GError *error = NULL;
    if (flags->len)
        build_spec_check_takes_flags(build, &error);
    lint_report(linter, &error);
}

static void check_build(const Subject *subject, const BuildSpec *build, const char *where)
{
    GError *error = NULL;
    check_templates(subject->linter, build->flags, subject->values, where);
    check_flags_are_taken(subject->linter, build, build->flags);
    commands_check(&build->commands, subject->values, &error);
    lint_report(subject->linter, &error);
}

static void check_fragment(const Subject *subject, const Fragment *fragment)
{
    const Linter *linter = subject->linter;
    const char *where = fragment->where;
    g_autoptr(GPtrArray) parts = list_names(subject->recipe->parts);
    g_autoptr(GPtrArray) flagged = list_names(fragment->part_flags);
    check_templates(linter, fragment->flags, subject->values, where);
    check_templates(linter, fragment->expect, subject->values, where);
    g_autoptr(GPtrArray) for_spack = strings_new();
    strings_add(for_spack, fragment->spack, NULL);
    check_templates(linter, for_spack, subject->values, where);
    FOR_EACH (const GPtrArray, command, fragment->prepare)
        check_templates(linter, command, subject->values, where);
    FOR_EACH (const Pair, flags, fragment->part_flags)
        check_templates(linter, flags->values, subject->values, flags->where);
    FOR_EACH (const Pair, pass, fragment->passes)
        check_templates(linter, pass->values, subject->values, pass->where);
    lint_among(linter, flagged, parts, where, "there is no part");
    g_autoptr(GPtrArray) beside = list_names(fragment->beside);
    lint_among(linter, beside, parts, where, "there is no part");
    lint_among(linter, fragment->omit_parts, parts, where, "there is no part");
    check_flags_are_taken(linter, &subject->recipe->build, fragment->flags);
    check_variables(subject, fragment->env);
    check_needs(linter, fragment->needs, subject->needs, where);
    check_needs(linter, fragment->build_needs, subject->needs, where);
    check_needs(linter, fragment->runtime_requires, subject->needs, where);
    check_needs(linter, fragment->devel_requires, subject->needs, where);
    check_patches(linter, fragment);
}

static void check_uses(const Linter *linter, const GPtrArray *used, const char *where)
{
    g_autoptr(GPtrArray) known = recipe_usable_names(linter->catalog, used);
    lint_among(linter, used, known, where, "no recipe is or provides");
}

/* A recipe for a network that there is not would be left out of every build. */
static void check_network(const Linter *linter, const Plan *plan, const Recipe *recipe)
{
    g_autoptr(GPtrArray) names = strings_new();
    strings_add(names, recipe->network, NULL);
    lint_among(linter, names, plan->target->defaults->networks, recipe->fragment.where,
               "there is no network");
}

/* The failure that hpcpkg exists to prevent: configure only warns, and nothing notices. */
static void check_is_proven(const Linter *linter, const Recipe *recipe, const char *fact,
                            gboolean is_feature)
{
    const When *flagged = NULL;
    gboolean is_named = FALSE;
    gboolean is_proven = FALSE;
    FOR_EACH (const When, when, recipe->when) {
        const Fragment *fragment = &when->fragment;
        is_named |= condition_names(when->name, fact);
        if (!condition_asks_for(when->name, fact))
            continue;
        flagged = fragment->flags->len ? when : flagged;
        is_proven |= fragment->expect->len || fragment->expect_in->len ||
                     fragment->device_code->len || fragment->omit_parts->len;
    }
    if (is_feature && !is_named)
        lint_warn(linter, "%s: no condition uses the feature '%s'\nAdd it under 'when'.",
                  recipe->fragment.where, fact);
    else if (flagged && !is_proven)
        lint_warn(linter,
                  "%s: '%s' adds flags, but expects nothing\nA build without it would pass: add "
                  "'expect' or 'expect-in'.",
                  flagged->fragment.where, fact);
}

/* Such a recipe sees no GPU, so what it lists for one would be left out without a word. */
static void check_cpu_only(const Linter *linter, const Recipe *recipe, const char *fact)
{
    FOR_EACH (const When, when, recipe->is_cpu_only ? recipe->when : NULL)
        if (condition_asks_for(when->name, fact))
            lint_warn(linter,
                      "%s: '%s' is never true in a cpu-only recipe\nTake out the condition, or "
                      "'cpu-only'.",
                      when->fragment.where, fact);
}

static GPtrArray *known_needs(const Linter *linter, const GPtrArray *gpus)
{
    GPtrArray *needs = arena_strings(linter->catalog->arena);
    FOR_EACH (const Distro, distro, linter->distros)
        FOR_EACH (const Pair, need, distro->packages)
            strings_add_once(needs, need->name);
    FOR_EACH (const Gpu, gpu, gpus) {
        if (gpu->compiler)
            strings_add_once(needs, gpu->compiler);
        FOR_EACH (const GpuExtra, extra, gpu->extras)
            strings_add_once(needs, extra->name);
    }
    return needs;
}

/* A build cannot tell a mistyped MPI from one whose recipe it does not have. */
static void check_mpi_is_known(const Linter *linter, const char *condition, const char *where)
{
    g_autofree char *name = text_capture(condition, "(?:^|[ ,])mpi *[!=]?= *([a-z][a-z0-9.+-]*)");
    if (!name || catalog_find(linter->catalog, DATA_RECIPE, name, NULL))
        return;
    g_autofree char *advice = text_suggest(name, catalog_mpis(linter->catalog));
    lint_warn(linter, "%s: no recipe is the MPI '%s'\n%s", where, name, advice);
}

static Subject subject_for(const Linter *linter, const Plan *plan, const Component *component)
{
    return (Subject){linter, component->recipe, component->values,
                     known_needs(linter, plan->target->gpus)};
}

void lint_recipe(const Linter *linter, const char *name)
{
    GError *error = NULL;
    const Plan *plan = plan_for_lint(linter->catalog, name, NULL, &error);
    if (!lint_report(linter, &error))
        return;
    const Component *component = list_item(plan->components, 0);
    const Recipe *recipe = component->recipe;
    const Subject subject = subject_for(linter, plan, component);
    g_autoptr(GPtrArray) used = list_names(component->uses);
    check_uses(linter, used, recipe->fragment.where);
    check_network(linter, plan, recipe);
    check_variables(&subject, recipe->module.set);
    check_variables(&subject, recipe->module.prepend);
    component_add_build_values(component);
    check_variables(&subject, recipe->dependent_env);
    check_build(&subject, &recipe->build, recipe->fragment.where);
    check_fragment(&subject, &recipe->fragment);
    FOR_EACH (const RecipeVersion, version, recipe->versions) {
        Subject own = subject;
        own.recipe = version->recipe;
        if (version->build.system_name)
            check_build(&own, &version->recipe->build, version->fragment.where);
        check_fragment(&own, &version->fragment);
        if (version->folder && !path_is_folder(version->folder))
            error_set(&error, ERROR_INPUT,
                      "%s: there is no folder %s\nIts path starts at this file.",
                      version->fragment.where, version->folder);
        lint_report(linter, &error);
    }
    FOR_EACH (const When, when, recipe->when) {
        plan_check_condition(plan, component, when, &error);
        lint_report(linter, &error);
        check_mpi_is_known(linter, when->name, when->fragment.where);
        check_fragment(&subject, &when->fragment);
    }
    FOR_EACH (const Part, part, recipe->parts)
        check_build(&subject, &part->build, part->where);
    check_cpu_only(linter, recipe, "gpu");
    FOR_EACH (const Gpu, gpu, plan->target->gpus) {
        check_cpu_only(linter, recipe, gpu->name);
        check_is_proven(linter, recipe, gpu->name, FALSE);
    }
    FOR_EACH (const Pair, feature, recipe->features)
        check_is_proven(linter, recipe, feature->name, TRUE);
}

void lint_build_system(const Linter *linter, const char *name)
{
    GError *error = NULL;
    const GPtrArray *gpus = gpus_load_all(linter->catalog, &error);
    const BuildSystem *system = gpus ? build_system_load(linter->catalog, name, &error) : NULL;
    if (!lint_report(linter, &error) || !system)
        return;
    const GPtrArray *known = known_needs(linter, gpus);
    check_needs(linter, system->needs, known, system->where);
    check_needs(linter, system->build_needs, known, system->where);
    check_needs(linter, system->runtime_requires, known, system->where);
}

gboolean lint_choice(const Linter *linter, const StackEntry *entry)
{
    GError *error = NULL;
    const Plan *plan = plan_for_lint(linter->catalog, entry->name, entry, &error);
    if (error && !catalog_find(linter->catalog, DATA_RECIPE, entry->name, NULL))
        g_prefix_error(&error, "%s: ", entry->fragment.where);
    if (!lint_report(linter, &error))
        return FALSE;
    const Subject subject = subject_for(linter, plan, list_item(plan->components, 0));
    component_add_build_values(list_item(plan->components, 0));
    check_fragment(&subject, &entry->fragment);
    check_uses(linter, entry->fragment.may_use, entry->fragment.where);
    if (entry->only)
        check_mpi_is_known(linter, entry->only, entry->fragment.where);
    FOR_EACH (const VersionRule, rule, entry->when)
        if (!list_find(subject.recipe->versions, rule->version))
            lint_warn(linter, "%s: no checksum is known for %s %s\nAdd it under 'versions' at %s.",
                      rule->where, entry->name, rule->version, subject.recipe->fragment.where);
    return TRUE;
}
