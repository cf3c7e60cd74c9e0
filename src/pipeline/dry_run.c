#include "pipeline/dry_run.h"

#include "base/error.h"
#include "base/list.h"
#include "build/build.h"
#include "build/history.h"
#include "pack/report.h"
#include "pipeline/cell_builder.h"
#include "pipeline/packing.h"

/* A NULL `reason` says that it is cached. */
static void add_step(Json *list, const char *name, const char *reason)
{
    Json *item = json_append_object(list);
    json_set(item, "name", name);
    json_set_flag(item, "cached", reason == NULL);
    json_set(item, "reason", reason);
}

static char *reason_to_run(const Step *step)
{
    /* Nothing will be made, so what is missing need not be held. */
    EntryState state = step_has_entry(step) ? cache_inspect(&step->slot) : ENTRY_MISSING;
    if (state == ENTRY_MISSING)
        return history_explain(step->history, step->inputs);
    return g_strdup(state == ENTRY_DAMAGED ? "damaged in the cache"
                    : state == ENTRY_NEWER ? "a newer hpcpkg has cached it"
                                           : NULL);
}

/* Whether all are cached. */
static gboolean add_steps(Json *list, const GPtrArray *steps)
{
    gboolean are_cached = TRUE;
    FOR_EACH (const Step, step, steps) {
        g_autofree char *reason = reason_to_run(step);
        add_step(list, step->slot.step, reason);
        are_cached = are_cached && !reason;
    }
    return are_cached;
}

/* Which packages there are follows from what was built. */
static gboolean add_packages(Json *list, const Build *build, GError **error)
{
    Plan *plan = build->plan;
    const char *cache = build->fetcher.cache;
    Builder builder =
        builder_for(plan, roots_provide(plan->target, plan->roots, cache, error), cache);
    g_autoptr(GError) cause = NULL;
    const PackingCell cell = {plan, &builder, build->out, build->ledger};
    const GPtrArray *steps = builder.roots ? packing_foresee(&cell, &cause) : NULL;
    if (cause && cause->code == ERROR_REFUSED) {
        add_step(list, "audit", "it will refuse what was built");
        return TRUE;
    }
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    add_steps(list, steps);
    return steps != NULL;
}

/* Fills `list`; gives the Steps before packing. */
static const GPtrArray *foresee(const Build *build, Json *list, GError **error)
{
    Plan *plan = build->plan;
    const char *cache = build->fetcher.cache;
    Builder builder =
        builder_for(plan, roots_foresee(plan->target, plan->roots, cache, error), cache);
    const GPtrArray *steps = builder.roots ? build_steps(&builder, plan->components, error) : NULL;
    if (!steps)
        return NULL;
    gboolean has_roots = TRUE;
    FOR_EACH (const Root, root, builder.roots) {
        add_step(list, root->spec->name,
                 root->is_cached ? NULL : "the build root or its SDK is not cached");
        has_roots = has_roots && root->is_cached;
    }
    if (!add_steps(list, steps) || !has_roots)
        add_step(list, "pack", "it follows the steps above");
    else if (!add_packages(list, build, error))
        return NULL;
    return steps;
}

void build_foresee(Build *build)
{
    if (build->failure)
        return;
    g_autoptr(Json) list = json_object_new_array();
    GError *error = NULL;
    if (!foresee(build, list, &error)) {
        build_fail(build, error);
        return;
    }
    build->report = arena_own(build->plan->arena, report_plan(build->plan), json_release);
    json_object_object_add(build->report, "steps", g_steal_pointer(&list));
}

const GPtrArray *dry_run_steps(const Build *build, gboolean *is_all_cached, GError **error)
{
    g_autoptr(Json) list = json_object_new_array();
    const GPtrArray *steps = foresee(build, list, error);
    *is_all_cached = TRUE;
    FOR_EACH_JSON (step, list)
        *is_all_cached = *is_all_cached && !json_get(step, "reason");
    return steps;
}
