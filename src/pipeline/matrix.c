#include "pipeline/matrix.h"

#include "base/events.h"
#include "base/file_lock.h"
#include "base/list.h"
#include "base/text.h"
#include "pack/result.h"
#include "pipeline/build_job.h"
#include "pipeline/dry_run.h"
#include "resolve/loss.h"

GPtrArray *matrix_plan(const Invocation *invocation, GError **error)
{
    const GPtrArray *cells = cells_select(invocation, error);
    GPtrArray *builds = cells ? arena_list(invocation->catalog->arena) : NULL;
    FOR_EACH (const Cell, cell, cells) {
        Build *build = build_plan(invocation, cell, error);
        if (!build)
            return NULL;
        if (cell->selection.mpi && !build->plan->mpi)
            event_note_once("nothing in the stack %s uses an MPI, so --mpi changes nothing",
                            build->plan->subject);
        g_ptr_array_add(builds, build);
    }
    return builds;
}

static void drop_repeats(GPtrArray *builds)
{
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < builds->len;) {
        const Build *build = list_item(builds, i);
        if (build->failure || g_hash_table_add(folders, result_folder(build->plan, build->out)))
            i++;
        else
            g_ptr_array_remove_index(builds, i);
    }
}

gboolean matrix_solve(GPtrArray *builds, gboolean is_dry_run, GError **error)
{
    g_autoptr(GPtrArray) bound = g_ptr_array_new();
    FOR_EACH (Build, build, builds) {
        if (build_solve(build, is_dry_run)) {
            g_ptr_array_add(bound, build->plan);
        } else if (build->failure->code == ERROR_INPUT ||
                   build->failure->code == ERROR_INTERRUPTED) {
            g_propagate_error(error, g_error_copy(build->failure));
            return FALSE;
        }
    }
    if (!plans_check_names(bound, error))
        return FALSE;
    drop_repeats(builds);
    FOR_EACH (const Build, build, is_dry_run ? NULL : builds)
        build_post_if_unsolved(build, builds->len > 1);
    return TRUE;
}

static gboolean solve_again(const GPtrArray *builds, Build *build, const GPtrArray *stale)
{
    if (!build_solve_again(build, stale))
        return FALSE;
    g_autoptr(GPtrArray) bound = g_ptr_array_new();
    FOR_EACH (const Build, other, builds)
        if (other->plan->name)
            g_ptr_array_add(bound, other->plan);
    GError *error = NULL;
    if (!plans_check_names(bound, &error))
        build_fail(build, error);
    return !error;
}

gboolean matrix_fetch(const GPtrArray *builds, Build *build)
{
    /* An earlier build may have replaced a solution that the two share. */
    gboolean is_behind = FALSE;
    FOR_EACH (const Build, other, builds)
        is_behind |= other->plan->target->fetch.stale != NULL;
    if (build->failure || (is_behind && !solve_again(builds, build, NULL)))
        return FALSE;
    if (build_fetch_inputs(build))
        return TRUE;
    const Plan *plan = build->plan;
    g_autoptr(GError) cause = g_error_copy(build->failure);
    if (!loss_take(plan->target, &cause))
        return FALSE;
    build->failure = NULL;
    return solve_again(builds, build,
                       roots_unmade_solutions(plan->target, plan->roots, build->fetcher.cache)) &&
           build_fetch_inputs(build);
}

/* A build on this host. */
typedef struct {
    Build *build;
    Jobserver *jobserver;
    const Job *job; /* NULL unless 'hpcpkg status' shows it */
    Fd lock;
    GThread *thread;
} Run;

/* A build on its own is posted only to take an earlier job's place. */
static void post(Run *run, gboolean has_company)
{
    const Build *build = run->build;
    const Settings *settings = build->cell->settings;
    if (build->failure || settings_switch(settings, "in-job") || settings_text(settings, "only"))
        return;
    JobStore store = build_job_store(build);
    const Job *job = build_job(build);
    if ((!has_company && !path_exists(job_store_file(&store, job->name, ".json"))) ||
        job_store_has_submitted(&store, job->name) || !job_store_make(&store, NULL))
        return;
    /* The job store is only for show here, so no build fails for it. */
    run->lock = file_try_lock(job_store_file(&store, job->name, ".lock"), NULL);
    if (run->lock >= 0 && job_store_clear(&store, job->name, NULL) &&
        job_store_post(&store, job, NULL))
        run->job = job;
}

/* Solving again may bring another compiler or SDK, and with it another name. */
static void follow_new_name(Run *run)
{
    if (!run->job || text_is(run->job->name, build_job(run->build)->name))
        return;
    JobStore store = build_job_store(run->build);
    job_store_clear(&store, run->job->name, NULL);
    close(run->lock);
    *run = (Run){.build = run->build, .jobserver = run->jobserver, .lock = -1};
    post(run, TRUE);
}

static void post_end(const Run *run)
{
    const GError *failure = run->build->failure;
    JobStore store = build_job_store(run->build);
    if (run->job && !(failure && failure->code == ERROR_INTERRUPTED))
        job_store_finish(&store, run->job, build_status(run->build),
                         failure ? failure->message : NULL, NULL);
}

static gboolean must_start_again(const Build *build)
{
    return build->trusts_cache && build->failure && build->failure->code == ERROR_DAMAGED;
}

static gpointer carry_out(gpointer data)
{
    const Run *run = data;
    if ((!build_carry_out(run->build, run->jobserver) || !run->build->verifying) &&
        !must_start_again(run->build))
        post_end(run);
    return NULL;
}

/* The damage is known by now, so fetching makes the root anew. */
static void start_again(const GPtrArray *builds, Run *run)
{
    json_release(events_take_steps(run->build->label));
    run->build->failure = NULL;
    run->build->trusts_cache = FALSE;
    if (matrix_fetch(builds, run->build))
        follow_new_name(run);
    carry_out(run);
}

static void run_all(const GPtrArray *builds, Jobserver *jobserver)
{
    g_autofree Run *runs = g_new0(Run, builds->len);
    FOR_EACH (Build, build, builds) {
        runs[build_index] = (Run){.build = build, .jobserver = jobserver, .lock = -1};
        post(&runs[build_index], builds->len > 1);
    }
    /* Fetching is for one thread; a build starts as soon as its own is done. */
    FOR_EACH (Build, build, builds) {
        if (matrix_fetch(builds, build))
            follow_new_name(&runs[build_index]);
        runs[build_index].thread = g_thread_new("build", carry_out, &runs[build_index]);
    }
    for (guint i = 0; i < builds->len; i++)
        g_thread_join(runs[i].thread);
    FOR_EACH (const Build, build, builds)
        if (must_start_again(build))
            start_again(builds, &runs[build_index]);
    FOR_EACH (Build, build, builds) {
        g_auto(Fd) lock G_GNUC_UNUSED = runs[build_index].lock;
        if (!build->report || !build->verifying)
            continue;
        build_verify(build, NULL, json_get_text(build->report, "folder"));
        post_end(&runs[build_index]);
    }
}

gboolean matrix_run(GPtrArray *builds, gboolean is_dry_run, GError **error)
{
    FOR_EACH (const Build, build, builds)
        if (!build_check_host(build, is_dry_run ? NEED_FOR_LOOKING : NEED_FOR_BUILDING, error))
            return FALSE;
    /* Verify runs programs in the roots, and a job cannot fetch. */
    FOR_EACH (Build, build, is_dry_run ? NULL : builds)
        build->trusts_cache = !build->verifying &&
                              !settings_switch(build->cell->settings, "in-job") &&
                              !settings_text(build->cell->settings, "only");
    if (!matrix_solve(builds, is_dry_run, error))
        return FALSE;
    FOR_EACH (Build, build, is_dry_run ? builds : NULL)
        build_foresee(build);
    g_autoptr(Jobserver) jobserver =
        is_dry_run ? NULL : build_jobserver(list_item(builds, 0), error);
    if (jobserver)
        run_all(builds, jobserver);
    return is_dry_run || jobserver;
}
