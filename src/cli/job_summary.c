#include "cli/job_summary.h"

#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "cli/output.h"

#include <string.h>

static void describe(const JobStore *store, const Job *job, Json *item)
{
    const char *log = job_store_file(store, job->name, ".log");
    json_set(item, "name", job->title);
    json_set(item, "distro", job->distro);
    json_set(item, "folder", job->result);
    json_set(item, "scheduler", job->scheduler);
    json_set(item, "job", job->id);
    json_set(item, "cluster", job->cluster);
    json_set(item, "state", job_state_names[job->state]);
    json_set(item, "detail", job->detail);
    json_set(item, "log", job->id || path_exists(log) ? log : NULL);
    if (!job_is_active(job))
        json_set_number(item, "status", job->status);
}

static gboolean is_shown(const Job *job)
{
    return job->result || job->state != JOB_DONE;
}

static void print_table(const JobStore *store, const GPtrArray *jobs)
{
    int distro_columns = 0;
    int title_columns = 0;
    int id_columns = 0;
    FOR_EACH (const Job, job, jobs) {
        distro_columns = MAX(distro_columns, (int)strlen(job->distro));
        title_columns = MAX(title_columns, job->result ? (int)strlen(job->title) : 0);
        id_columns = MAX(id_columns, job->id ? (int)strlen(job->id) : 0);
    }
    FOR_EACH (const Job, job, jobs) {
        if (!is_shown(job))
            continue;
        const char *remark = job->state == JOB_DONE ? job->result : job->detail;
        g_autofree char *row =
            g_strdup_printf("%-7s  %*s  %-*s  %-*s  %s", job_state_names[job->state], id_columns,
                            job->id ? job->id : "", distro_columns, job->distro, title_columns,
                            job->title, remark ? remark : "");
        print_result("%s\n", g_strchomp(row));
        const char *log = job_store_file(store, job->name, ".log");
        if (job->state > JOB_DONE && path_exists(log))
            print_result("         See %s\n", log);
    }
}

void summary_show_jobs(const Invocation *invocation, const JobStore *store, const GPtrArray *jobs,
                       Json *document)
{
    Json *items = json_add_array(document, "jobs");
    gboolean has_active = FALSE;
    gboolean has_missing = FALSE;
    FOR_EACH (const Job, job, jobs) {
        describe(store, job, json_append_object(items));
        has_active |= job_is_active(job);
        has_missing |= job->result && job->state > JOB_DONE;
    }
    if (settings_switch(invocation->settings, "json"))
        return;
    print_table(store, jobs);
    g_autofree char *out = g_path_get_dirname(store->folder);
    g_autofree char *usual = path_absolute(DEFAULT_OUT);
    g_autofree char *quoted = text_shell_word(out);
    gboolean is_usual = text_is(out, usual);
    if (has_active)
        print_result("\nTo follow them: hpcpkg status --wait%s%s\n", is_usual ? "" : " --out ",
                     is_usual ? "" : quoted);
    else if (has_missing)
        print_result("\nRun the same 'hpcpkg build' again to build only what is missing.\n");
}
