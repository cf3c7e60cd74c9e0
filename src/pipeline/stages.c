#include "pipeline/stages.h"

#include "base/events.h"
#include "base/interrupt.h"
#include "base/list.h"
#include "base/text.h"
#include "build/critical_path.h"
#include "build/jobs.h"
#include "build/workdir.h"
#include "launch/launch.h"
#include "pack/pack.h"
#include "pack/report.h"
#include "pack/result.h"
#include "pipeline/cell_builder.h"
#include "pipeline/known.h"
#include "pipeline/packing.h"
#include "pipeline/site_hint.h"
#include "resolve/resolve.h"
#include "settings/verify_options.h"

enum { MOST_JOBS = 4096 };

/* Leaves `jobs` as it is without -j. */
static gboolean read_jobs(const Settings *settings, gint64 *jobs, GError **error)
{
    const char *text = settings_text(settings, "jobs");
    return !text || g_ascii_string_to_signed(text, 10, 1, MOST_JOBS, jobs, NULL) ||
           fail(error, ERROR_INPUT, "-j: '%s' is not valid\nIt must be a number from 1 to %d.",
                text, MOST_JOBS);
}

Jobserver *build_jobserver(const Build *build, GError **error)
{
    gint64 jobs = 0;
    if (!read_jobs(build->cell->settings, &jobs, error))
        return NULL;
    return jobserver_new(jobs ? (int)jobs : MIN(jobs_default(), MOST_JOBS), error);
}

Build *build_plan(const Invocation *invocation, const Cell *cell, GError **error)
{
    const Catalog *catalog = invocation->catalog;
    const Settings *settings = cell->settings;
    gboolean verifies = settings_switch(settings, "verify") && !settings_switch(settings, "in-job");
    Build *build = arena_new0(catalog->arena, Build);
    *build = (Build){.invocation = invocation,
                     .cell = cell,
                     .plan = plan_new(catalog, &cell->selection, error),
                     .out = settings_out(settings)};
    gint64 jobs;
    if (!build->plan || !read_jobs(settings, &jobs, error) ||
        (verifies &&
         !(build->verifying = verify_options_read(catalog, settings, cell->selection.site, error))))
        return NULL;
    if (verifies && settings_text(settings, "only"))
        return fail_null(error, ERROR_INPUT,
                         "--only cannot be combined with --verify, because it writes no "
                         "packages\nLeave one of them out.");
    build->label = arena_printf(catalog->arena, "%s/%s", build->plan->target->distro->name,
                                plan_cell_words(build->plan, "/"));
    build->fetcher = target_fetcher(build->plan->target, settings_cache(settings));
    return build;
}

/* What a build wrote there would count as a change to the sources, and be copied with them. */
static gboolean check_outside_sources(const Plan *plan, const char *folder, const char *option,
                                      GError **error)
{
    g_autofree char *absolute = path_absolute(folder);
    const GPtrArray *candidates = components_with_alternatives(plan->arena, plan->components);
    FOR_EACH (const Component, component, candidates)
        if (component->source.is_folder && path_below(absolute, component->source.path))
            return fail(error, ERROR_INPUT,
                        "%s is inside the sources of %s\nChoose a folder outside %s with %s.",
                        absolute, component->name, component->source.path, option);
    return TRUE;
}

gboolean build_check_host(const Build *build, HostNeed need, GError **error)
{
    return check_outside_sources(build->plan, build->fetcher.cache, "--cache", error) &&
           check_outside_sources(build->plan, build->out, "--out", error) &&
           root_check_host(build->plan->target, error) &&
           (need < NEED_FOR_BUILDING || (pack_check_host(build->plan, error) &&
                                         build_check_programs(build->plan->components, error))) &&
           (need < NEED_FOR_INPUTS ||
            (result_check_out(build->out, error) && sandbox_probe(build->fetcher.cache, error)));
}

void build_fail(Build *build, GError *error)
{
    build->failure = arena_own(build->plan->arena, error, (GDestroyNotify)g_error_free);
    site_hint_add(build->invocation, build->cell, &build->failure);
}

static gboolean leave_stage(Build *build, GError *error)
{
    events_enter(NULL);
    if (error)
        build_fail(build, error);
    return error == NULL;
}

static GPtrArray *downloads_of(const Build *build)
{
    GPtrArray *downloads = g_ptr_array_new();
    build_add_downloads(build->plan->components, downloads);
    roots_add_downloads(build->plan->target, build->plan->roots, build->fetcher.cache, downloads);
    return downloads;
}

/* An external root's programs are run for that, which fails on a host without a sandbox. */
static gboolean inspect_roots(const Build *build, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (roots_inspect(build->plan->roots, build->fetcher.cache, &cause))
        return TRUE;
    if (sandbox_probe(build->fetcher.cache, error))
        g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

static gboolean read_ledger(Build *build, GError **error)
{
    if (build->invocation->command->use != FOR_BUILD)
        return TRUE;
    build->ledger = known_read_ledger(build->plan->arena, build->cell->settings,
                                      build->cell->selection.fetch.is_offline, error);
    return build->ledger != NULL;
}

gboolean build_solve(Build *build, gboolean is_dry_run)
{
    Plan *plan = build->plan;
    GError *error = NULL;
    event_emit(EVENT_HEADING, "build", plan_title(plan));
    events_enter(build->label);
    if (read_ledger(build, &error) && inspect_roots(build, &error) &&
        resolve_all(plan->target, plan->roots, &build->fetcher, &error) &&
        plan_bind(plan, &error) && plan_check_lock(plan, &error) && !is_dry_run) {
        if (build->trusts_cache)
            roots_trust(plan->roots, build->fetcher.cache);
        /* Other builds of this command may come first, and a clean meanwhile. */
        g_autoptr(GPtrArray) downloads = downloads_of(build);
        fetch_reserve(&build->fetcher, downloads);
    }
    return leave_stage(build, error);
}

gboolean build_solve_again(Build *build, const GPtrArray *stale)
{
    if (build->failure)
        return FALSE;
    Selection selection = build->cell->selection;
    selection.fetch.stale = stale;
    GError *error = NULL;
    Build again = *build;
    again.plan = plan_new(build->invocation->catalog, &selection, &error);
    if (!again.plan)
        return leave_stage(build, error);
    again.fetcher = target_fetcher(again.plan->target, build->fetcher.cache);
    if (build_solve(&again, FALSE))
        *build = again;
    build->failure = again.failure;
    return !build->failure;
}

/* A trusted root that is damaged may be the true cause. */
static GError *blame_roots(const Build *build, GError *error)
{
    GError *damage = NULL;
    if (!error || error->code == ERROR_INTERRUPTED || !build->trusts_cache ||
        roots_confirm(build->plan->roots, build->fetcher.cache, &damage))
        return error;
    g_error_free(error);
    return damage;
}

gboolean build_fetch_inputs(Build *build)
{
    if (build->failure)
        return FALSE;
    GError *error = NULL;
    events_enter(build->label);
    g_autoptr(GPtrArray) downloads = downloads_of(build);
    if (interrupt_check(&error) && fetch_all(&build->fetcher, downloads, "fetch", &error))
        build->roots =
            roots_provide(build->plan->target, build->plan->roots, build->fetcher.cache, &error);
    return leave_stage(build, blame_roots(build, error));
}

static gboolean choose_scratch(const Build *build, Builder *builder, GError **error)
{
    const Settings *settings = build->cell->settings;
    const char *given = settings_text(settings, "scratch");
    if (!given && !settings_switch(settings, "in-job"))
        return TRUE;
    g_autofree char *top =
        path_absolute(given ? given : launch_node_scratch(build->plan->target->catalog));
    builder->scratch = arena_take(build->plan->arena, workdir_scratch(top, builder->cache, error));
    return builder->scratch != NULL;
}

static Json *make_some(const Plan *plan, const Builder *builder, const GPtrArray *steps,
                       const char *only, GError **error)
{
    g_autoptr(GPtrArray) names = strings_split(only, ",");
    const GPtrArray *chosen = build_select(plan->arena, steps, names, error);
    return chosen && graph_run(chosen, builder->jobserver, error) ? report_plan(plan) : NULL;
}

static Json *make_all(const Build *build, const Builder *builder, const GPtrArray *steps,
                      GError **error)
{
    Plan *plan = build->plan;
    const GPtrArray *packages =
        packing_run(&(PackingCell){plan, builder, build->out, build->ledger}, steps, error);
    if (!packages)
        return NULL;
    g_autoptr(Json) ended = events_take_steps(build->label);
    g_autoptr(Json) report = report_plan(plan);
    json_object_object_add(report, "critical-path", critical_path_of(steps));
    Result result = {plan, builder->roots, packages, ended};
    return result_write(&result, build->out, report, error) ? g_steal_pointer(&report) : NULL;
}

gboolean build_carry_out(Build *build, Jobserver *jobserver)
{
    if (build->failure)
        return FALSE;
    const char *only = settings_text(build->cell->settings, "only");
    Builder builder = builder_for(build->plan, build->roots, build->fetcher.cache);
    builder.jobserver = jobserver;
    builder.may_use_ccache = !settings_switch(build->cell->settings, "no-ccache");
    builder.trusts_sources = build->trusts_cache;
    GError *error = NULL;
    events_enter(build->label);
    const GPtrArray *steps = build_steps(&builder, build->plan->components, &error);
    /* A login node finishes what is cached, and has no node's scratch folder. */
    if (steps &&
        (steps_are_cached(steps) || (roots_confirm(build->plan->roots, builder.cache, &error) &&
                                     choose_scratch(build, &builder, &error))))
        build->report = arena_own(build->plan->arena,
                                  only ? make_some(build->plan, &builder, steps, only, &error)
                                       : make_all(build, &builder, steps, &error),
                                  json_release);
    return leave_stage(build, blame_roots(build, error));
}

void build_verify(Build *build, const Launch *launch, const char *folder)
{
    if (!build->report || !build->verifying)
        return;
    VerifyOptions options = *build->verifying;
    options.launch = launch;
    GError *error = NULL;
    Json *verdict = verify_result(&options, folder, &error);
    if (verdict)
        json_object_object_add(build->report, "verify", verdict);
    leave_stage(build, error);
}

int build_status(const Build *build)
{
    if (build->failure)
        return error_exit_status(build->failure);
    Json *verdict = json_get(build->report, "verify");
    return verdict && !text_is(json_get_text(verdict, "verdict"), "passed") ? EXIT_REFUSED
                                                                            : EXIT_SUCCESS;
}
