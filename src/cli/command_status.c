#include "base/interrupt.h"
#include "base/list.h"
#include "cli/commands.h"
#include "cli/job_summary.h"
#include "cli/output.h"
#include "launch/job_wait.h"
#include "settings/site_choice.h"

#include <stdlib.h>

static gboolean cancel(const JobStore *store, const GPtrArray *jobs, GError **error)
{
    FOR_EACH (const Job, job, jobs)
        if (job_is_active(job) && !job->scheduler)
            return fail(
                error, ERROR_INPUT,
                "%s for %s is built by a running hpcpkg, not by a job\nEnd that with Ctrl-C.",
                job->title, job->distro);
    return job_store_cancel(store, jobs, error);
}

int command_status(const Invocation *invocation, GError **error)
{
    interrupt_catch();
    const Settings *settings = site_settings(invocation, error);
    if (!settings)
        return EXIT_BAD_INPUT;
    const char *out = settings_out(settings);
    JobStore store = job_store_in(invocation->catalog, out);
    const GPtrArray *jobs = job_store_read(&store, error);
    gboolean cancels = settings_switch(settings, "cancel");
    /* In a config file it is meant for 'build'. */
    gboolean waits = list_find(invocation->flags, "wait") != NULL;
    if (jobs && jobs->len == 0) {
        error_set(error, ERROR_INPUT,
                  "there are no jobs in %s\nGive the --out folder of a matrix build.", out);
        return EXIT_BAD_INPUT;
    }
    if (!jobs || (cancels && !cancel(&store, jobs, error)) ||
        ((waits || cancels) && !jobs_wait(&store, jobs, error)))
        return EXIT_STEP_FAILED;
    g_autoptr(Json) document = json_object_new_object();
    summary_show_jobs(invocation, &store, jobs, document);
    if (settings_switch(settings, "json"))
        print_json(document);
    return waits ? jobs_worst_status(jobs) : EXIT_SUCCESS;
}
