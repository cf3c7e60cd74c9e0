#include "model/scheduler.h"

#include "base/error.h"
#include "base/list.h"
#include "model/forms.h"
#include "model/schemas.h"

static const Form form_assignment = {"^[A-Za-z_][A-Za-z0-9_]*=", "NAME=VALUE"};

/* clang-format off */
const Schema scheduler_schema = {SCHEMA(Scheduler,
    FIELD(Scheduler, "name", TEXT, name, .required = TRUE, .form = &form_name),
    FIELD(Scheduler, "allocation", STRINGS, allocation, .required = TRUE, .form = &form_variable),
    FIELD(Scheduler, "scratch", STRINGS, scratch, .form = &form_variable),
    FIELD(Scheduler, "joins-command", FLAG, joins_command),
    FIELD(Scheduler, "job-flags", STRINGS, job_flags, .required = TRUE),
    FIELD(Scheduler, "after-flags", STRINGS, after_flags, .required = TRUE),
    FIELD(Scheduler, "after-each", TEXT, after_each, .required = TRUE),
    FIELD(Scheduler, "after-between", STRINGS, after_between, .required = TRUE),
    FIELD(Scheduler, "job-id", TEXT, job_id, .required = TRUE),
    FIELD(Scheduler, "job-cluster", TEXT, job_cluster),
    FIELD(Scheduler, "cluster-flags", STRINGS, cluster_flags),
    FIELD(Scheduler, "cluster-variables", STRINGS, cluster_variables),
    FIELD(Scheduler, "query", STRINGS, query, .required = TRUE),
    FIELD(Scheduler, "no-jobs", TEXT, no_jobs),
    FIELD(Scheduler, "queued", STRINGS, queued, .required = TRUE),
    FIELD(Scheduler, "ending", STRINGS, ending),
    FIELD(Scheduler, "ended", STRINGS, ended, .required = TRUE),
    FIELD(Scheduler, "cancel", STRINGS, cancel, .required = TRUE),
    FIELD(Scheduler, "ignored-variables", STRINGS, ignored_variables),
    FIELD(Scheduler, "build-ignores", STRINGS, build_ignores),
    FIELD(Scheduler, "build-env", STRINGS, build_env, .form = &form_assignment),
    FIELD(Scheduler, "whole-node", STRINGS, whole_node),
    FIELD(Scheduler, "one-task", STRINGS, one_task),
    FIELD(Scheduler, "task-number", TEXT, task_number, .form = &form_variable),
    FIELD(Scheduler, "step-flags", STRINGS, step_flags),
    FIELD(Scheduler, "rank-variables", STRINGS, rank_variables),
    FIELD(Scheduler, "rank-folders", STRINGS, rank_folders))};

const Schema containers_schema = {SCHEMA(ContainerSigns,
    FIELD(ContainerSigns, "variables", STRINGS, variables, .form = &form_variable),
    FIELD(ContainerSigns, "files", STRINGS, files))};
/* clang-format on */

const Scheduler *scheduler_load(const Catalog *catalog, const char *name, GError **error)
{
    const char *path = catalog_find(catalog, DATA_SCHEDULER, name, error);
    Scheduler *scheduler =
        path ? schema_read(catalog->arena, &scheduler_schema, path, error) : NULL;
    if (!scheduler)
        return NULL;
    scheduler->path = path;
    if (!scheduler->query->len || !scheduler->cancel->len || !scheduler->after_between->len)
        return fail_null(error, ERROR_INPUT,
                         "%s: 'query', 'cancel' and 'after-between' cannot be empty\nFill them in.",
                         path);
    return scheduler;
}

GPtrArray *schedulers_load_all(const Catalog *catalog, GError **error)
{
    GPtrArray *schedulers = arena_list(catalog->arena);
    g_autoptr(GPtrArray) names = catalog_names(catalog, DATA_SCHEDULER);
    FOR_EACH (const char, name, names) {
        const Scheduler *scheduler = scheduler_load(catalog, name, error);
        if (!scheduler)
            return NULL;
        g_ptr_array_add(schedulers, (gpointer)scheduler);
    }
    return schedulers;
}

const char *variables_first_set(const GPtrArray *names)
{
    FOR_EACH (const char, name, names) {
        const char *value = g_getenv(name);
        if (value && *value)
            return name;
    }
    return NULL;
}

const ContainerSigns *container_signs_load(const Catalog *catalog, GError **error)
{
    const char *path = catalog_find(catalog, DATA_COMMON, "containers", error);
    return path ? schema_read(catalog->arena, &containers_schema, path, error) : NULL;
}
