#include "build/graph.h"

#include "base/events.h"
#include "base/list.h"

typedef struct {
    Jobserver *jobserver;
    GMutex mutex;
    GCond changed;
    GPtrArray *done;
    GError *failure; /* the first */
} Run;

typedef struct {
    Run *run;
    const Step *step;
    GThread *thread;
} Worker;

const char *step_path(Arena *arena, const Step *step, const char *file)
{
    g_autofree char *entry = cache_path(step->slot.cache, step->slot.kind, step->slot.key);
    return arena_take(arena, path_join(entry, file));
}

static gboolean is_ready(const Run *run, const Step *step)
{
    FOR_EACH (const Step, earlier, step->after)
        if (!g_ptr_array_find(run->done, earlier, NULL))
            return FALSE;
    return TRUE;
}

/* FALSE when the run has failed. */
static gboolean await_turn(Run *run, const Step *step)
{
    g_mutex_lock(&run->mutex);
    while (!run->failure && !is_ready(run, step))
        g_cond_wait(&run->changed, &run->mutex);
    gboolean may_start = run->failure == NULL;
    g_mutex_unlock(&run->mutex);
    return may_start;
}

static void record(Run *run, const Step *step, GError *error)
{
    g_mutex_lock(&run->mutex);
    if (!error)
        g_ptr_array_add(run->done, (gpointer)step);
    else if (!run->failure)
        run->failure = error;
    else
        g_error_free(error);
    g_cond_broadcast(&run->changed);
    g_mutex_unlock(&run->mutex);
}

static gpointer work(gpointer data)
{
    const Worker *worker = data;
    Run *run = worker->run;
    const Step *step = worker->step;
    GError *error = NULL;
    if (!await_turn(run, step))
        return NULL;
    if (!jobserver_acquire(run->jobserver, &error)) {
        record(run, step, error);
        return NULL;
    }
    /* A step may have failed during the wait for a slot. */
    if (await_turn(run, step)) {
        g_free(cache_provide(&step->slot, step->fill, step->data, &error));
        record(run, step, error);
    }
    jobserver_release(run->jobserver);
    return NULL;
}

gboolean graph_run(const GPtrArray *steps, Jobserver *jobserver, GError **error)
{
    g_autoptr(GPtrArray) done = g_ptr_array_new();
    g_autoptr(GPtrArray) workers = g_ptr_array_new_with_free_func(g_free);
    Run run = {.jobserver = jobserver, .done = done};
    g_mutex_init(&run.mutex);
    g_cond_init(&run.changed);
    FOR_EACH (Step, step, steps) {
        if (cache_reuse(&step->slot)) {
            g_ptr_array_add(done, step);
            continue;
        }
        Worker *worker = g_new0(Worker, 1);
        *worker = (Worker){.run = &run, .step = step};
        g_ptr_array_add(workers, worker);
    }
    FOR_EACH (Worker, worker, workers)
        worker->thread = g_thread_new("step", work, worker);
    FOR_EACH (Worker, worker, workers)
        g_thread_join(worker->thread);
    g_cond_clear(&run.changed);
    g_mutex_clear(&run.mutex);
    if (run.failure)
        g_propagate_error(error, run.failure);
    return run.failure == NULL;
}
