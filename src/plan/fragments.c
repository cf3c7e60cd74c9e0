#include "base/error.h"
#include "base/list.h"
#include "base/template.h"
#include "base/text.h"
#include "model/condition.h"
#include "plan/facts.h"
#include "plan/parts.h"

static GPtrArray *gather(const Plan *plan, const Component *component, FactsView view,
                         GError **error)
{
    GPtrArray *fragments = arena_list(plan->arena);
    g_ptr_array_add(fragments, (gpointer)&component->recipe->fragment);
    g_ptr_array_add(fragments, (gpointer)&component->version->fragment);
    g_autoptr(Facts) facts = component->recipe->when->len ? facts_new(plan, component, view) : NULL;
    FOR_EACH (When, when, component->recipe->when) {
        gboolean holds;
        if (!condition_holds(when->name, facts->pairs, when->fragment.where, &holds, error))
            return NULL;
        if (holds)
            g_ptr_array_add(fragments, &when->fragment);
    }
    g_ptr_array_add(fragments, (gpointer)&component->entry->fragment);
    const Site *site = plan->selection->site;
    StackEntry *by_site = site ? list_find(site->components, component->name) : NULL;
    if (by_site)
        g_ptr_array_add(fragments, &by_site->fragment);
    return fragments;
}

GPtrArray *plan_fragments(const Plan *plan, const Component *component, gboolean with_gpus,
                          GError **error)
{
    return gather(plan, component, with_gpus ? FACTS_SETTLED : FACTS_WITHOUT_GPUS, error);
}

gboolean plan_check_condition(const Plan *plan, const Component *component, const When *when,
                              GError **error)
{
    /* Of what it uses, it is not known whether that has a version or is a provider's name. */
    Component alone = *component;
    alone.uses = alone.build_uses = NULL;
    g_autoptr(Facts) facts = facts_new(plan, &alone, FACTS_SETTLED);
    gboolean holds;
    return condition_holds(when->name, facts->pairs, when->fragment.where, &holds, error);
}

gboolean plan_add_flags(const Component *component, const GPtrArray *flags, const char *where,
                        const GPtrArray *fragments, guint first_later, GPtrArray *rendered,
                        GError **error)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    FOR_EACH (char, flag, flags) {
        gboolean is_dropped = FALSE;
        FOR_EACH (const Fragment, later, fragments)
            is_dropped |= later_index >= first_later && globs_match(later->drop_flags, flag);
        if (!is_dropped)
            g_ptr_array_add(kept, flag);
    }
    return template_render_each(kept, component->values, where, rendered, error);
}

gboolean plan_check_refusal(const Component *component, const Fragment *fragment, GError **error)
{
    return !fragment->refuse ||
           fail(error, ERROR_INPUT, "%s %s cannot be built this way (%s)\n%s", component->name,
                component->version->name, fragment->where, fragment->refuse);
}

static gboolean asks_for_fortran(const Recipe *recipe, const Fragment *fragment)
{
    FOR_EACH (const When, when, recipe->when)
        if (&when->fragment == fragment && condition_asks_for(when->name, "fortran"))
            return TRUE;
    return strings_contain(fragment->needs, "fortran") ||
           strings_contain(fragment->build_needs, "fortran");
}

static gboolean check_fortran(const Component *component, const Fragment *fragment, GError **error)
{
    const Compiler *compiler = component->compiler;
    if (compiler->fc || !asks_for_fortran(component->recipe, fragment))
        return TRUE;
    gboolean may_omit =
        !component->target->options.omits_fortran && fragment != &component->recipe->fragment;
    return fail(error, ERROR_INPUT,
                "%s: %s needs Fortran, and the compiler %s has none\n%s another --compiler, or "
                "change 'fc' at %s.",
                fragment->where, component->name, compiler->name,
                may_omit ? "Add --no-fortran, choose" : "Choose", compiler->where);
}

static void merge_flags(GPtrArray *flags, const Fragment *fragment)
{
    strings_merge(flags, fragment->flags);
    FOR_EACH (const Pair, pass, fragment->passes)
        strings_merge(flags, pass->values);
}

/* Under any version and condition: one stack serves them all. */
static GPtrArray *all_written_flags(const Recipe *recipe)
{
    GPtrArray *flags = strings_new();
    strings_merge(flags, recipe->build.flags);
    merge_flags(flags, &recipe->fragment);
    FOR_EACH (const Part, part, recipe->parts)
        strings_merge(flags, part->build.flags);
    FOR_EACH (const RecipeVersion, version, recipe->versions) {
        strings_merge(flags, version->recipe->build.flags);
        merge_flags(flags, &version->fragment);
    }
    FOR_EACH (const When, when, recipe->when)
        merge_flags(flags, &when->fragment);
    return flags;
}

/* Otherwise the flag that was meant would stay. */
static gboolean check_drops_a_flag(const Component *component, const Fragment *fragment,
                                   GError **error)
{
    FOR_EACH (const char, glob, fragment->drop_flags) {
        g_autoptr(GPtrArray) flags = all_written_flags(component->recipe);
        gboolean is_matched = FALSE;
        FOR_EACH (const char, flag, flags)
            is_matched |= glob_matches(glob, flag);
        g_autofree char *advice = is_matched ? NULL : text_suggest(glob, flags);
        if (advice)
            return fail(error, ERROR_INPUT, "%s: drop-flags: the recipe of %s has no flag %s\n%s",
                        fragment->where, component->name, glob, advice);
    }
    return TRUE;
}

/* A site's entry may drop what only some stack adds. */
static gboolean check_drop_flags(const Component *component, GError **error)
{
    FOR_EACH (const When, when, component->recipe->when)
        if (!check_drops_a_flag(component, &when->fragment, error))
            return FALSE;
    return check_drops_a_flag(component, &component->version->fragment, error) &&
           check_drops_a_flag(component, &component->entry->fragment, error);
}

static gboolean check_foreseen(const Plan *plan, const Component *component, GError **error)
{
    const GPtrArray *fragments = gather(plan, component, FACTS_FORESEEN, error);
    FOR_EACH (const Fragment, fragment, fragments)
        if (!plan_check_refusal(component, fragment, error) ||
            !check_fortran(component, fragment, error))
            return FALSE;
    return fragments != NULL;
}

gboolean plan_refuse_early(const Plan *plan, GError **error)
{
    FOR_EACH (const Component, component, plan->components) {
        gboolean another_may_do = FALSE;
        FOR_EACH (const Component, alternative, component->alternatives)
            another_may_do |= check_foreseen(plan, alternative, NULL);
        if (!check_drop_flags(component, error) ||
            (!another_may_do && !check_foreseen(plan, component, error)))
            return FALSE;
    }
    return TRUE;
}
