#include "launch/job_wait.h"

#include "base/error.h"
#include "base/events.h"
#include "base/interrupt.h"
#include "base/list.h"

#include <signal.h>
#include <string.h>

/* A scheduler serves a whole site, so it is asked less and less often. */
enum { FIRST_PAUSE = 250, LONGEST_PAUSE = 15000, MOST_FAILED_QUERIES = 40 };

/* Whether any is still active. `printed` has the states that were last printed. */
static gboolean print_changes(const GPtrArray *jobs, int *printed)
{
    gboolean has_active = FALSE;
    FOR_EACH (const Job, job, jobs) {
        has_active |= job_is_active(job);
        if (printed[job_index] == (int)job->state + 1)
            continue;
        printed[job_index] = (int)job->state + 1;
        g_autofree char *text = g_strdup_printf("%s %s%s%s", job->distro, job->title,
                                                job->id ? ", job " : "", job->id ? job->id : "");
        event_emit(EVENT_HEADING, job_state_names[job->state], text);
    }
    return has_active;
}

gboolean jobs_give_up(const JobStore *store, const GPtrArray *jobs, GError **error)
{
    if (interrupt_signal() == SIGHUP)
        return fail(error, ERROR_INTERRUPTED,
                    "the terminal was closed; the jobs go on\nSee: hpcpkg status");
    return job_store_cancel(store, jobs, error) &&
           fail(error, ERROR_INTERRUPTED,
                "interrupted; the submitted jobs are cancelled\nRun the same 'hpcpkg build' again "
                "to build only what is missing.");
}

gboolean jobs_wait(const JobStore *store, const GPtrArray *jobs, GError **error)
{
    g_autofree int *printed = g_new0(int, jobs->len + 1);
    int failures = 0;
    for (int pause = FIRST_PAUSE; print_changes(jobs, printed);
         pause = MIN(pause + pause / 8, LONGEST_PAUSE)) {
        g_autoptr(GError) cause = NULL;
        if (interrupt_sleep(pause, &cause) && job_store_refresh(store, jobs, &cause)) {
            failures = 0;
        } else if (cause->code == ERROR_INTERRUPTED) {
            return jobs_give_up(store, jobs, error);
        } else if (++failures == MOST_FAILED_QUERIES) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        } else {
            event_note_once("%.*s", (int)strcspn(cause->message, "\n"), cause->message);
        }
    }
    return TRUE;
}

int jobs_worst_status(const GPtrArray *jobs)
{
    int worst = 0;
    FOR_EACH (const Job, job, jobs)
        worst = MAX(worst, job->result ? job->status : 0);
    return worst;
}
