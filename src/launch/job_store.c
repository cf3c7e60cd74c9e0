#include "launch/job_store.h"

#include "base/error.h"
#include "base/file_lock.h"
#include "base/list.h"
#include "base/output.h"
#include "base/process.h"
#include "base/text.h"
#include "base/tree.h"
#include "launch/client.h"
#include "model/forms.h"

#define JOB_STORE_FOLDER ".jobs"
#define RECORD_SUFFIX ".json"

enum { JOB_STORE_FORMAT = 1, ANSWER_SECONDS = 120 };

const char *const job_state_names[] = {[JOB_QUEUED] = "queued",
                                       [JOB_RUNNING] = "running",
                                       [JOB_DONE] = "done",
                                       [JOB_FAILED] = "failed",
                                       [JOB_STOPPED] = "stopped"};

static const Form form_job_name = {"^[a-z0-9][a-z0-9._+-]*$", "the name of a job"};
static const Form form_job_id = {"^[0-9][A-Za-z0-9._-]*$", "a job's number"};

/* clang-format off */
static const Schema job_schema = {SCHEMA(Job,
    FIELD(Job, "name", TEXT, name, .required = TRUE, .form = &form_job_name),
    FIELD(Job, "distro", TEXT, distro, .required = TRUE),
    FIELD(Job, "title", TEXT, title, .required = TRUE),
    FIELD(Job, "result", TEXT, result),
    FIELD(Job, "scheduler", TEXT, scheduler, .form = &form_name),
    FIELD(Job, "job", TEXT, id, .form = &form_job_id),
    FIELD(Job, "cluster", TEXT, cluster))};
/* clang-format on */

JobStore job_store_in(const Catalog *catalog, const char *out)
{
    g_autofree char *folder = path_join(out, JOB_STORE_FOLDER);
    return (JobStore){catalog, arena_take(catalog->arena, path_absolute(folder))};
}

gboolean job_store_make(const JobStore *store, GError **error)
{
    return output_make_folder(store->folder, error) && output_restrict(store->folder, error);
}

const char *job_store_file(const JobStore *store, const char *name, const char *suffix)
{
    return arena_printf(store->catalog->arena, "%s/%s%s", store->folder, name, suffix);
}

gboolean job_is_active(const Job *job)
{
    return job->state == JOB_QUEUED || job->state == JOB_RUNNING;
}

static Job *read_job(const JobStore *store, const char *file, GError **error)
{
    g_autofree char *path = path_join(store->folder, file);
    g_autofree char *text = file_read(path, NULL, error);
    g_autoptr(Json) record = text ? json_parse(text, path, error) : NULL;
    if (record && json_object_get_int(json_get(record, "format")) > JOB_STORE_FORMAT)
        return fail_null(
            error, ERROR_INPUT,
            "%s has a newer format than this hpcpkg reads\nUse the hpcpkg that wrote it.", path);
    Job *job =
        record ? schema_from_json(store->catalog->arena, &job_schema, record, path, error) : NULL;
    if (!job)
        error_advise(error, "Once its job has ended, that file can be removed.");
    return job;
}

GPtrArray *job_store_read(const JobStore *store, GError **error)
{
    GPtrArray *jobs = arena_list(store->catalog->arena);
    g_autoptr(GPtrArray) files = folder_list(store->folder);
    FOR_EACH (const char, file, files) {
        if (!g_str_has_suffix(file, RECORD_SUFFIX))
            continue;
        Job *job = read_job(store, file, error);
        if (!job)
            return NULL;
        g_ptr_array_add(jobs, job);
    }
    return job_store_refresh(store, jobs, error) ? jobs : NULL;
}

/* What a scheduler says of this user's jobs on one cluster. */
typedef struct {
    const Job *asked_for;
    const Scheduler *scheduler;
    GHashTable *states; /* by job */
} Answer;

/* Each cluster numbers its own jobs. */
static gboolean share_cluster(const Job *job, const Job *other)
{
    return text_is(job->scheduler, other->scheduler) && text_is(job->cluster, other->cluster);
}

static const Answer *find_answer(const GPtrArray *answers, const Job *job)
{
    FOR_EACH (const Answer, answer, answers)
        if (share_cluster(answer->asked_for, job))
            return answer;
    return NULL;
}

static Answer *ask(const Catalog *catalog, const Job *job, GError **error)
{
    Arena *arena = catalog->arena;
    const Scheduler *scheduler = scheduler_load(catalog, job->scheduler, error);
    g_autoptr(Json) values = json_object_new_object();
    json_set(values, "user", g_get_user_name());
    g_autoptr(GPtrArray) argv = strings_new();
    g_autoptr(GString) output = g_string_new(NULL);
    g_autoptr(GString) messages = g_string_new(NULL);
    int status = 0;
    Process query = {.argv = argv,
                     .output = output,
                     .messages = messages,
                     .seconds = ANSWER_SECONDS,
                     .status = &status};
    if (!scheduler ||
        !template_render_each(scheduler->query, values, scheduler->path, argv, error) ||
        !client_add_cluster(scheduler, job->cluster, argv, error) ||
        !program_require(list_item(argv, 0), "jobs were submitted to its scheduler",
                         "Run this where they were submitted.", error))
        return NULL;
    client_prepare(arena, scheduler, CLIENT_QUERY, &query);
    if (!process_run(&query, error))
        return NULL;
    if (status != 0 && !(scheduler->no_jobs && text_matches(messages->str, scheduler->no_jobs)))
        return fail_null(error, ERROR_STEP,
                         "%s does not report the jobs' states: %s\nTry again later.",
                         (char *)list_item(argv, 0),
                         status == PROCESS_TIMED_OUT ? "no answer" : g_strstrip(messages->str));
    Answer *answer = arena_new0(arena, Answer);
    *answer = (Answer){job, scheduler, arena_map(arena)};
    g_autoptr(GPtrArray) lines = strings_split(output->str, "\n");
    FOR_EACH (const char, line, lines) {
        g_autoptr(GPtrArray) words = strings_split(line, " \t");
        if (words->len >= 2)
            g_hash_table_insert(answer->states, (gpointer)arena_copy(arena, list_item(words, 0)),
                                (gpointer)arena_copy(arena, list_item(words, 1)));
    }
    return answer;
}

/* -1 while the job has left none. */
static int read_status(const JobStore *store, const Job *job)
{
    g_autofree char *path = g_strconcat(store->folder, "/", job->name, ".status", NULL);
    g_autofree char *text = file_read(path, NULL, NULL);
    gint64 status = -1;
    return text && g_ascii_string_to_signed(g_strstrip(text), 10, 0, G_MAXUINT8, &status, NULL)
               ? (int)status
               : -1;
}

static const char *read_failure(const JobStore *store, const Job *job)
{
    g_autofree char *log = file_read(job_store_file(store, job->name, ".log"), NULL, NULL);
    return log ? arena_take(store->catalog->arena, text_capture(log, "^hpcpkg: (.*)")) : NULL;
}

static gboolean has_own_status(int status)
{
    return status >= 0 && status <= EXIT_REFUSED;
}

/* The scheduler was asked first: a job that it no longer had has by now left all that it will. */
static void settle(const JobStore *store, Job *job, const Answer *answer)
{
    const char *word = answer && job->id ? g_hash_table_lookup(answer->states, job->id) : NULL;
    g_autofree char *lock = g_strconcat(store->folder, "/", job->name, ".lock", NULL);
    gboolean is_there = job->scheduler ? word && !strings_contain(answer->scheduler->ended, word)
                                       : file_is_locked(lock);
    int status = read_status(store, job);
    if (has_own_status(status)) {
        job->state = status ? JOB_FAILED : JOB_DONE;
        job->status = status;
        job->detail = status ? read_failure(store, job) : NULL;
    } else if (is_there) {
        job->is_ending = word && strings_contain(answer->scheduler->ending, word);
        job->state =
            word && strings_contain(answer->scheduler->queued, word) ? JOB_QUEUED : JOB_RUNNING;
    } else {
        job->state = JOB_STOPPED;
        job->status = EXIT_STEP_FAILED;
        job->detail = word;
    }
}

gboolean job_store_refresh(const JobStore *store, const GPtrArray *jobs, GError **error)
{
    g_autoptr(GPtrArray) answers = g_ptr_array_new();
    FOR_EACH (const Job, job, jobs) {
        if (!job->scheduler || !job_is_active(job) || find_answer(answers, job) ||
            has_own_status(read_status(store, job)))
            continue;
        Answer *answer = ask(store->catalog, job, error);
        if (!answer)
            return FALSE;
        g_ptr_array_add(answers, answer);
    }
    /* Listing a folder makes an NFS client forget that a name was missing. */
    g_autoptr(GPtrArray) files G_GNUC_UNUSED = folder_list(store->folder);
    FOR_EACH (Job, job, jobs)
        if (job_is_active(job))
            settle(store, job, find_answer(answers, job));
    return TRUE;
}

gboolean job_store_has_submitted(const JobStore *store, const char *name)
{
    g_autofree char *file = g_strconcat(name, RECORD_SUFFIX, NULL);
    Job *job = read_job(store, file, NULL);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    g_ptr_array_add(jobs, job);
    return job && job->scheduler && job_store_refresh(store, jobs, NULL) && job_is_active(job);
}

gboolean job_store_clear(const JobStore *store, const char *name, GError **error)
{
    static const char *const suffixes[] = {RECORD_SUFFIX, ".sh", ".log", ".out", ".status"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (!tree_remove(job_store_file(store, name, suffixes[i]), error))
            return FALSE;
    return TRUE;
}

gboolean job_store_post(const JobStore *store, const Job *job, GError **error)
{
    g_autoptr(Json) record = schema_to_json(&job_schema, job);
    json_set_number(record, "format", JOB_STORE_FORMAT);
    g_autofree char *text = json_format(record);
    return job_store_make(store, error) &&
           file_write(job_store_file(store, job->name, RECORD_SUFFIX), text, error);
}

gboolean job_store_finish(const JobStore *store, const Job *job, int status, const char *failure,
                          GError **error)
{
    g_autofree char *redacted = failure ? text_redact(failure) : NULL;
    g_autofree char *log = g_strconcat("hpcpkg: ", redacted, "\n", NULL);
    g_autofree char *number = g_strdup_printf("%d\n", status);
    return (!failure || file_write(job_store_file(store, job->name, ".log"), log, error)) &&
           file_write(job_store_file(store, job->name, ".status"), number, error);
}

gboolean job_store_post_ended(const JobStore *store, const Job *job, int status,
                              const char *failure, GError **error)
{
    return job_store_clear(store, job->name, error) &&
           job_store_finish(store, job, status, failure, error) &&
           job_store_post(store, job, error);
}

/* Cancels the Jobs on the cluster of the first, and takes them off the list. */
static gboolean cancel_some(const Catalog *catalog, GPtrArray *jobs, GError **error)
{
    const Job *first = list_item(jobs, 0);
    g_autoptr(GPtrArray) ids = strings_new();
    /* Those that wait come first, or the end of another would start them. */
    for (JobState state = JOB_QUEUED; state <= JOB_RUNNING; state++)
        FOR_EACH (const Job, job, jobs)
            if (job->state == state && share_cluster(job, first))
                strings_add(ids, job->id, NULL);
    for (guint i = jobs->len; i-- > 0;)
        if (share_cluster(list_item(jobs, i), first))
            g_ptr_array_remove_index(jobs, i);
    const Scheduler *scheduler = scheduler_load(catalog, first->scheduler, error);
    if (!scheduler)
        return FALSE;
    g_autoptr(GPtrArray) argv = strings_new();
    strings_extend(argv, scheduler->cancel);
    if (!client_add_cluster(scheduler, first->cluster, argv, error))
        return FALSE;
    strings_extend(argv, ids);
    Process process = {.argv = argv, .seconds = ANSWER_SECONDS};
    client_prepare(catalog->arena, scheduler, CLIENT_CANCEL, &process);
    if (process_run(&process, error))
        return TRUE;
    error_advise(error, "The jobs may go on. Try again: hpcpkg status --cancel");
    return FALSE;
}

gboolean job_store_cancel(const JobStore *store, const GPtrArray *jobs, GError **error)
{
    g_autoptr(GPtrArray) unfinished = g_ptr_array_new();
    FOR_EACH (Job, job, jobs)
        /* It may have ended since the scheduler was asked, and to cancel it then is an error. */
        if (job->id && job_is_active(job) && read_status(store, job) < 0)
            g_ptr_array_add(unfinished, job);
    /* A cluster that is down does not keep the others' jobs from being cancelled. */
    gboolean are_cancelled = TRUE;
    while (unfinished->len)
        are_cancelled &= cancel_some(store->catalog, unfinished, are_cancelled ? error : NULL);
    return are_cancelled;
}
