#include "base/digest.h"
#include "base/events.h"
#include "base/file_lock.h"
#include "base/interrupt.h"
#include "base/list.h"
#include "base/text.h"
#include "launch/batch.h"
#include "launch/job_wait.h"
#include "launch/sharing.h"
#include "pipeline/build_job.h"
#include "pipeline/dry_run.h"
#include "pipeline/matrix.h"
#include "pipeline/submit.h"

#include <stdlib.h>

enum { KEY_LENGTH_IN_NAME = 12 };

typedef struct {
    Build *build;
    Submission submission;
} Entry;

typedef struct {
    Arena *arena;
    const Launch *launch;
    JobStore store;
    gboolean is_dry_run;
    const GPtrArray *earlier; /* the Jobs that were on the job store */
    GPtrArray *entries;       /* one for each build that is solved */
    GPtrArray *missing;       /* those of them that need a new job */
    GPtrArray *steps;         /* for each of those, its Steps */
    GPtrArray *submissions;   /* in order */
} Matrix;

static Job *find_active(const Matrix *matrix, const char *name)
{
    Job *job = list_find(matrix->earlier, name);
    return job && job_is_active(job) && !job->is_ending ? job : NULL;
}

static gboolean is_same_work(const char *script, const char *other)
{
    const GRegex *talk = regex_for(" --(quiet|verbose)(?= )", 0);
    g_autofree char *first = g_regex_replace_literal(talk, script, -1, 0, "", 0, NULL);
    g_autofree char *second = g_regex_replace_literal(talk, other, -1, 0, "", 0, NULL);
    return text_is(first, second);
}

/* A job that is under way stands for this build, if it was given the same. */
static gboolean adopt(const Matrix *matrix, Entry *entry, Job *active, GError **error)
{
    const char *script = batch_script(&entry->submission, error);
    g_autofree char *given =
        file_read(job_store_file(&matrix->store, active->name, ".sh"), NULL, NULL);
    entry->submission.job = active;
    return script && ((given && is_same_work(script, given)) ||
                      fail(error, ERROR_STEP,
                           "%s is being built by another command, or from other recipes\nLet it "
                           "end, or cancel it: hpcpkg status --cancel",
                           active->title));
}

/* With every package in the cache, all that is left is to copy them. */
static gboolean finish_here(const Matrix *matrix, const Entry *entry, GError **error)
{
    g_autoptr(Jobserver) jobserver = jobserver_new(1, error);
    const Job *job = entry->submission.job;
    return jobserver && (!build_carry_out(entry->build, jobserver) ||
                         job_store_post_ended(&matrix->store, job, EXIT_SUCCESS, NULL, error));
}

static gboolean sort_out(Matrix *matrix, Entry *entry, GError **error)
{
    const Build *build = entry->build;
    gboolean is_cached = FALSE;
    const GPtrArray *steps = dry_run_steps(build, &is_cached, error);
    if (!steps)
        return FALSE;
    g_autoptr(Digest) digest = digest_new();
    FOR_EACH (const Step, step, steps)
        digest_add(digest, step->slot.key);
    entry->submission.key = arena_take(matrix->arena, digest_key(digest));
    Job *active = find_active(matrix, entry->submission.job->name);
    if (active)
        return adopt(matrix, entry, active, error);
    if (is_cached && matrix->is_dry_run)
        event_note("%s needs no job: all is cached", build->label);
    if (is_cached)
        return matrix->is_dry_run || finish_here(matrix, entry, error);
    g_ptr_array_add(matrix->missing, entry);
    g_ptr_array_add(matrix->steps, (gpointer)steps);
    return TRUE;
}

static void add_entry(Matrix *matrix, Build *build)
{
    Entry *entry = arena_new0(matrix->arena, Entry);
    *entry = (Entry){build,
                     {build_job(build), matrix->launch, matrix->store, submit_command(build),
                      arena_list(matrix->arena), NULL}};
    GError *error = NULL;
    if (!sort_out(matrix, entry, &error))
        build_fail(build, error);
    if (!build->failure)
        g_ptr_array_add(matrix->entries, entry);
}

static Submission *submission_for(const Matrix *matrix, const CommonWork *work)
{
    Arena *arena = matrix->arena;
    const Entry *first = list_item(matrix->missing, g_array_index(work->builds, guint, 0));
    g_autoptr(GPtrArray) names = strings_new();
    FOR_EACH (const Step, step, work->steps)
        strings_add(names, step->slot.step, NULL);
    GPtrArray *command = submit_command(first->build);
    strings_add(command, "--only", NULL);
    g_ptr_array_add(command, strings_join(names, ","));
    g_autofree char *listed = strings_join(names, ", ");
    Job *job = arena_new0(arena, Job);
    *job = (Job){.name = arena_printf(arena, "common-%.*s", KEY_LENGTH_IN_NAME, work->key),
                 .distro = first->submission.job->distro,
                 .title = arena_printf(arena, "for %u builds: %s", work->builds->len, listed)};
    Job *active = find_active(matrix, job->name);
    Submission *submission = arena_new0(arena, Submission);
    *submission = (Submission){
        active ? active : job, matrix->launch, matrix->store, command, arena_list(arena), NULL};
    return submission;
}

static void add_submissions(const Matrix *matrix)
{
    const GPtrArray *works = common_work_find(matrix->arena, matrix->steps);
    g_autoptr(GHashTable) by_work = g_hash_table_new(NULL, NULL);
    FOR_EACH (CommonWork, work, works) {
        Submission *submission = submission_for(matrix, work);
        FOR_EACH (const CommonWork, earlier, work->after)
            g_ptr_array_add(submission->after, g_hash_table_lookup(by_work, earlier));
        for (guint i = 0; i < work->builds->len; i++) {
            const Entry *entry = list_item(matrix->missing, g_array_index(work->builds, guint, i));
            g_ptr_array_add(entry->submission.after, submission);
        }
        g_hash_table_insert(by_work, work, submission);
        g_ptr_array_add(matrix->submissions, submission);
    }
    FOR_EACH (Entry, entry, matrix->missing)
        g_ptr_array_add(matrix->submissions, &entry->submission);
}

/* The builds' Jobs, after those that they wait for. */
static GPtrArray *jobs_of(const Matrix *matrix)
{
    GPtrArray *jobs = arena_list(matrix->arena);
    FOR_EACH (const Submission, submission, matrix->submissions)
        if (!submission->job->result && submission->job->id)
            g_ptr_array_add(jobs, submission->job);
    FOR_EACH (Job, job, matrix->earlier)
        if (!job->result && job_is_active(job))
            list_add_once(jobs, job);
    FOR_EACH (const Entry, entry, matrix->entries)
        g_ptr_array_add(jobs, entry->submission.job);
    return jobs;
}

static gboolean submit_all(const Matrix *matrix, GError **error)
{
    FOR_EACH (const Job, job, matrix->earlier)
        if (!job->result && !job_is_active(job) &&
            !job_store_clear(&matrix->store, job->name, error))
            return FALSE;
    gboolean are_submitted = TRUE;
    FOR_EACH (const Submission, submission, matrix->submissions)
        are_submitted = are_submitted && !interrupt_signal() &&
                        (submission->job->id || batch_submit(submission, error));
    if (interrupt_signal()) {
        if (*error)
            event_note("see whether the scheduler has queued one more job: %s", (*error)->message);
        g_clear_error(error);
        return jobs_give_up(&matrix->store, jobs_of(matrix), error);
    }
    if (!are_submitted)
        error_advise(error,
                     "Jobs that were queued before it stay; the same command submits the rest.");
    return are_submitted;
}

static gboolean prepare(Matrix *matrix, GPtrArray *builds, GError **error)
{
    const Build *first = list_item(builds, 0);
    const Settings *settings = first->cell->settings;
    const GPtrArray *words = launch_words(matrix->launch, "batch", 0, error);
    if (!words || (!matrix->is_dry_run && !launch_require(words, error)))
        return FALSE;
    if (settings_text(settings, "only") || (first->verifying && !settings_switch(settings, "wait")))
        return fail(error, ERROR_INPUT, "%s",
                    first->verifying
                        ? "--verify of batch jobs needs --wait\nAdd --wait, or run 'hpcpkg verify "
                          "--submit' when the jobs have ended."
                        : "--only is for one build\nName one distro, GPU, compiler and MPI.");
    FOR_EACH (const Build, build, builds) {
        if (!text_is(build->out, first->out))
            return fail(error, ERROR_INPUT,
                        "the builds of a matrix need one folder for their results\nGive --out.");
        if (!build_check_host(build, matrix->is_dry_run ? NEED_FOR_LOOKING : NEED_FOR_INPUTS,
                              error))
            return FALSE;
    }
    if (!matrix_solve(builds, matrix->is_dry_run, error))
        return FALSE;
    FOR_EACH (Build, build, matrix->is_dry_run ? NULL : builds)
        matrix_fetch(builds, build);
    return interrupt_check(error);
}

/* Or 'hpcpkg status' would say that all is well. */
static void post_failure(const Matrix *matrix, const Build *build)
{
    const GError *failure = build->failure;
    const Job *job = build->plan->name ? build_job(build) : NULL;
    if (job && failure->code != ERROR_INTERRUPTED && !find_active(matrix, job->name))
        job_store_post_ended(&matrix->store, job, error_exit_status(failure), failure->message,
                             NULL);
}

static gboolean dispatch(Matrix *matrix, const GPtrArray *builds, GError **error)
{
    g_autofree char *path = path_join(matrix->store.folder, "lock");
    g_auto(Fd) lock G_GNUC_UNUSED =
        matrix->is_dry_run || !job_store_make(&matrix->store, error) ? -1 : file_lock(path, error);
    if (*error || !(matrix->earlier = job_store_read(&matrix->store, error)))
        return FALSE;
    FOR_EACH (Build, build, builds) {
        if (!build->failure)
            add_entry(matrix, build);
        if (build->failure && !matrix->is_dry_run)
            post_failure(matrix, build);
    }
    add_submissions(matrix);
    return matrix->is_dry_run || submit_all(matrix, error);
}

static gboolean follow(const Matrix *matrix, gboolean waits, Submitted *submitted, GError **error)
{
    const GPtrArray *jobs = submitted->jobs = jobs_of(matrix);
    if (!waits)
        return job_store_refresh(&matrix->store, jobs, error);
    job_store_refresh(&matrix->store, jobs, NULL);
    if (!jobs_wait(&matrix->store, jobs, error))
        return FALSE;
    submitted->status = jobs_worst_status(jobs);
    FOR_EACH (const Entry, entry, matrix->entries)
        if (entry->submission.job->state == JOB_DONE)
            submit_collect(entry->build, matrix->launch);
    return TRUE;
}

gboolean submit_matrix(GPtrArray *builds, const Launch *launch, Submitted *submitted,
                       GError **error)
{
    const Build *first = list_item(builds, 0);
    const Invocation *invocation = first->invocation;
    Arena *arena = first->plan->arena;
    Matrix matrix = {.arena = arena,
                     .launch = launch,
                     .store = build_job_store(first),
                     .is_dry_run = settings_switch(invocation->settings, "dry-run"),
                     .entries = arena_list(arena),
                     .missing = arena_list(arena),
                     .steps = arena_list(arena),
                     .submissions = arena_list(arena)};
    if (!prepare(&matrix, builds, error) || !dispatch(&matrix, builds, error))
        return FALSE;
    *submitted = (Submitted){.store = matrix.store};
    if (matrix.is_dry_run)
        return (submitted->script = arena_take(arena, batch_describe(matrix.submissions, error))) !=
               NULL;
    return follow(&matrix, settings_switch(first->cell->settings, "wait"), submitted, error);
}
