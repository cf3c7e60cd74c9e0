#include "launch/batch.h"

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/process.h"
#include "base/text.h"
#include "launch/client.h"

enum { ANSWER_SECONDS = 600 };

/* In a description, between quotes, in place of a job's number. */
#define UNKNOWN_JOB "\001"

const char *batch_script(const Submission *submission, GError **error)
{
    g_autoptr(Json) values = json_object_new_object();
    g_autofree char *here = g_get_current_dir();
    json_set(values, "folder", here);
    json_set(values, "outcome",
             job_store_file(&submission->store, submission->job->name, ".status"));
    json_set(values, "log", job_store_file(&submission->store, submission->job->name, ".log"));
    json_set(values, "key", submission->key);
    json_set_strings(values, "command", submission->command);
    /* A site may pass on no environment, and no option sets this variable. */
    g_autoptr(GPtrArray) environment = strings_new();
    if (g_getenv("SOURCE_DATE_EPOCH"))
        strings_addf(environment, "SOURCE_DATE_EPOCH=%s", g_getenv("SOURCE_DATE_EPOCH"));
    json_set_strings(values, "environment", environment);
    return catalog_render(submission->store.catalog, "job.sh", values, escape_shell_word, error);
}

/* A job can wait only for jobs on its own cluster, so it goes where the first of them went. */
static const char *cluster_of(const Submission *submission)
{
    const Submission *first = list_item(submission->after, 0);
    return first ? first->job->cluster : NULL;
}

/* For the others, the cache's locks make it wait. */
static gboolean can_await(const Submission *submission, const Submission *earlier)
{
    return text_is(earlier->job->cluster, cluster_of(submission));
}

static GPtrArray *command_of(const Submission *submission, const GPtrArray *earlier_ids,
                             GError **error)
{
    const Scheduler *scheduler = submission->launch->scheduler;
    g_autoptr(Json) values = json_object_new_object();
    g_autoptr(GPtrArray) terms = strings_new();
    FOR_EACH (const char, id, earlier_ids) {
        json_set(values, "job", id);
        char *term =
            template_render(scheduler->after_each, values, escape_none, scheduler->path, error);
        if (!term)
            return NULL;
        g_ptr_array_add(terms, term);
    }
    g_autofree char *jobs = strings_join(terms, list_item(scheduler->after_between, 0));
    g_autofree char *name = g_strconcat("hpcpkg-", submission->job->name, NULL);
    const char *log = job_store_file(&submission->store, submission->job->name, ".out");
    json_set(values, "jobs", jobs);
    json_set(values, "name", name);
    /* Schedulers read a path as a pattern. The job writes its own log; this is for their remarks.
     */
    json_set(values, "log", text_matches(log, "^[A-Za-z0-9_@+=,./-]+$") ? log : "/dev/null");
    GPtrArray *argv = launch_words(submission->launch, "batch", 0, error);
    return argv && client_add_cluster(scheduler, cluster_of(submission), argv, error) &&
                   template_render_each(scheduler->job_flags, values, scheduler->path, argv,
                                        error) &&
                   template_render_each(terms->len ? scheduler->after_flags : NULL, values,
                                        scheduler->path, argv, error)
               ? argv
               : NULL;
}

gboolean batch_submit(const Submission *submission, GError **error)
{
    const JobStore *store = &submission->store;
    const Scheduler *scheduler = submission->launch->scheduler;
    Job *job = submission->job;
    g_autoptr(GPtrArray) earlier_ids = strings_new();
    FOR_EACH (const Submission, earlier, submission->after)
        if (can_await(submission, earlier))
            strings_add(earlier_ids, earlier->job->id, NULL);
    const GPtrArray *argv = command_of(submission, earlier_ids, error);
    const char *script = argv ? batch_script(submission, error) : NULL;
    const char *path = job_store_file(store, job->name, ".sh");
    g_autoptr(GString) answer = g_string_new(NULL);
    Process process = {.argv = argv,
                       .output = answer,
                       .seconds = ANSWER_SECONDS,
                       .input = path,
                       .has_users_umask = TRUE};
    if (!script || !job_store_make(store, error) || !job_store_clear(store, job->name, error) ||
        !file_write(path, script, error))
        return FALSE;
    client_prepare(store->catalog->arena, scheduler, CLIENT_SUBMIT, &process);
    if (!process_run(&process, error))
        return FALSE;
    job->scheduler = scheduler->name;
    job->id = arena_take(store->catalog->arena, text_capture(answer->str, scheduler->job_id));
    if (!job->id)
        return fail(error, ERROR_STEP,
                    "%s's answer has no job number: %s\nCheck whether it has queued the job, and "
                    "check 'job-id' in %s.",
                    (char *)list_item(argv, 0), g_strstrip(answer->str), scheduler->path);
    if (scheduler->job_cluster)
        job->cluster =
            arena_take(store->catalog->arena, text_capture(answer->str, scheduler->job_cluster));
    return job_store_post(store, job, error);
}

static gboolean is_awaited(const GPtrArray *submissions, const Submission *submission)
{
    FOR_EACH (const Submission, later, submissions)
        if (g_ptr_array_find(later->after, submission, NULL))
            return TRUE;
    return FALSE;
}

static gboolean describe(const GPtrArray *submissions, guint index, GString *text, GError **error)
{
    const Submission *submission = list_item(submissions, index);
    g_autoptr(GPtrArray) earlier_ids = strings_new();
    FOR_EACH (const Submission, earlier, submission->after) {
        guint place = 0;
        g_ptr_array_find((GPtrArray *)submissions, earlier, &place);
        if (!earlier->job->id)
            strings_addf(earlier_ids, UNKNOWN_JOB "%u" UNKNOWN_JOB, place + 1);
        else if (can_await(submission, earlier))
            strings_add(earlier_ids, earlier->job->id, NULL);
    }
    const GPtrArray *argv = command_of(submission, earlier_ids, error);
    const char *script = argv ? batch_script(submission, error) : NULL;
    if (!script)
        return FALSE;
    g_autofree char *quoted = text_command(argv);
    g_autofree char *command = g_regex_replace(regex_for(UNKNOWN_JOB "([0-9]+)" UNKNOWN_JOB, 0),
                                               quoted, -1, 0, "'\"$job\\1\"'", 0, NULL);
    g_autofree char *folder = text_shell_word(submission->store.folder);
    if (index == 0 || !text_is(((Submission *)list_item(submissions, index - 1))->store.folder,
                               submission->store.folder))
        g_string_append_printf(text, "mkdir -p %s\n\n", folder);
    if (!is_awaited(submissions, submission)) {
        g_string_append_printf(text, "%s <<'END'\n%sEND\n\n", command, script);
        return TRUE;
    }
    g_autofree char *regex = g_shell_quote(submission->launch->scheduler->job_id);
    g_string_append_printf(text,
                           "{ answer=$(%s); } <<'END'\n%sEND\n"
                           "job%u=$(sed -nE s/%s'.*/\\1/p' <<<\"$answer\")\n\n",
                           command, script, index + 1, regex);
    return TRUE;
}

char *batch_describe(const GPtrArray *submissions, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH (const Submission, submission, submissions)
        if (!submission->job->id && !describe(submissions, submission_index, text, error))
            return NULL;
    return g_strdup(text->str);
}
