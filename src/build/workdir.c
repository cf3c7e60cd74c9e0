#include "build/workdir.h"

#include "base/error.h"
#include "base/events.h"
#include "base/list.h"
#include "base/text.h"
#include "base/tree.h"
#include "build/graph.h"
#include "cache/cache.h"

#include <errno.h>
#include <sys/statvfs.h>

/* Between the fields of a workdir's name; no field can hold it. */
#define SEPARATOR "_"

#define ANY "any"

enum { COMPILER_FIELD = 3, LABEL_FIELDS = 5 };

static GPtrArray *fields_of(const WorkdirLabel *label)
{
    const char *const given[LABEL_FIELDS] = {label->distro, label->stack, label->gpu,
                                             label->compiler, label->mpi};
    GPtrArray *fields = strings_new();
    for (size_t i = 0; i < LABEL_FIELDS; i++)
        strings_add(fields, given[i] ? given[i] : ANY, NULL);
    return fields;
}

char *workdir_name(const WorkdirLabel *label, const char *step)
{
    g_autoptr(GPtrArray) fields = fields_of(label);
    strings_add(fields, step, NULL);
    return g_strdelimit(strings_join(fields, SEPARATOR), "/ ", '-');
}

/* Its name is the same each time, so that a step removes what a killed one has left. */
char *workdir_scratch(const char *top, const char *cache, GError **error)
{
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, cache, -1);
    g_autofree char *folder = g_strdup_printf("%s/hpcpkg-%u-%.12s", top, (unsigned)getuid(), sum);
    struct stat status;
    struct statvfs file_system;
    if (g_mkdir_with_parents(folder, 0700) != 0 || lstat(folder, &status) != 0 ||
        statvfs(folder, &file_system) != 0)
        return fail_null(error, ERROR_INPUT,
                         "cannot make the folder %s: %s\nChoose another with --scratch.", folder,
                         g_strerror(errno));
    if (!S_ISDIR(status.st_mode) || status.st_uid != getuid() || (status.st_mode & 022))
        return fail_null(
            error, ERROR_INPUT,
            "%s is not a private folder of yours\nRemove it, or choose another --scratch.", folder);
    if (file_system.f_flag & ST_NOEXEC)
        return fail_null(error, ERROR_INPUT,
                         "%s is mounted noexec, and builds run programs there\nChoose another "
                         "folder with --scratch.",
                         top);
    error_name_folder_options("--scratch, --cache or --out");
    return g_steal_pointer(&folder);
}

Workdir *workdir_open(const char *cache, const char *scratch, const WorkdirLabel *label,
                      const char *step, const Root *root, GError **error)
{
    g_autofree char *name = workdir_name(label, step);
    g_autoptr(Workdir) workdir = g_new0(Workdir, 1);
    workdir->step = step;
    workdir->sandbox = root_sandbox(root);
    workdir->lock = cache_lock(cache, "work", name, error);
    if (workdir->lock < 0)
        return NULL;
    workdir->home = cache_path(cache, "work", name);
    workdir->folder = scratch ? path_join(scratch, name) : g_strdup(workdir->home);
    workdir->log = path_join(workdir->folder, "log");
    if (!tree_remove(workdir->home, error) || !tree_remove(workdir->folder, error) ||
        !file_write(workdir->log, "", error))
        return NULL;
    return g_steal_pointer(&workdir);
}

void workdir_free(Workdir *workdir)
{
    if (workdir->folder && !workdir->is_kept)
        tree_remove(workdir->folder, NULL);
    if (workdir->lock >= 0)
        close(workdir->lock);
    sandbox_free(workdir->sandbox);
    g_free(workdir->folder);
    g_free(workdir->home);
    g_free(workdir->log);
    g_free(workdir);
}

static void rebase(char **path, const char *from, const char *to)
{
    g_autofree char *before = *path;
    const char *rest = path_below(before, from);
    *path = rest ? path_join(to, rest) : g_strdup(before);
}

/* A node's scratch disk is out of reach once its job has ended. */
static void bring_home(Workdir *workdir)
{
    if (text_is(workdir->folder, workdir->home))
        return;
    /* The log first: where space runs out, the rest is missing only from the shell. */
    g_autofree char *log = path_join(workdir->home, "log");
    file_copy_whole(workdir->log, log, NULL);
    g_autoptr(GPtrArray) names = folder_list(workdir->folder);
    FOR_EACH (const char, name, names) {
        g_autofree char *from = path_join(workdir->folder, name);
        g_autofree char *to = path_join(workdir->home, name);
        if (!path_exists(to))
            tree_move(from, to, NULL);
    }
    if (!path_exists(log))
        return;
    tree_remove(workdir->folder, NULL);
    FOR_EACH (Mount, mount, workdir->sandbox->mounts)
        rebase(&mount->outside, workdir->folder, workdir->home);
    rebase(&workdir->log, workdir->folder, workdir->home);
    g_free(workdir->folder);
    workdir->folder = g_strdup(workdir->home);
}

static gboolean is_full(const char *folder)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0)
        return FALSE;
    /* Some file systems count neither, and only root may use the reserve. */
    return (disk.f_blocks && !(geteuid() == 0 ? disk.f_bfree : disk.f_bavail)) ||
           (disk.f_files && !disk.f_ffree);
}

/* Nothing is kept for the shell: that would keep the disk full. */
static gboolean fail_for_space(const Workdir *workdir, const char *phase, GError **error)
{
    return fail(error, ERROR_STEP,
                "%s failed in %s: %s: %s\nFree some space there, or choose another %s.",
                workdir->step, phase, workdir->folder, g_strerror(ENOSPC),
                text_is(workdir->folder, workdir->home) ? "--cache" : "--scratch");
}

void workdir_keep(Workdir *workdir, GError **error)
{
    bring_home(workdir);
    g_autofree char *record = path_join(workdir->folder, SANDBOX_FILE);
    workdir->is_kept = TRUE;
    error_advise(error, "Log: %s", workdir->log);
    if (sandbox_save(workdir->sandbox, record, NULL))
        error_advise(error, "To open a shell in that step: hpcpkg shell");
}

gboolean workdir_run(Workdir *workdir, const char *phase, const Process *process, GError **error)
{
    event_emit(EVENT_PROGRESS, workdir->step, phase);
    Process logged = *process;
    logged.log = workdir->log;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GTimer) timer = g_timer_new();
    sandbox_run(workdir->sandbox, &logged, &cause);
    if (cause && cause->code == ERROR_INTERRUPTED)
        return fail(error, ERROR_INTERRUPTED, "%s", cause->message);
    /* Also after a success: many a script goes on when a write fails. */
    if (is_full(workdir->folder))
        return fail_for_space(workdir, phase, error);
    if (!cause) {
        workdir->make_seconds += process->passed_fds ? g_timer_elapsed(timer, NULL) : 0;
        return TRUE;
    }
    error_set(error, ERROR_STEP, "%s failed in %s: %s", workdir->step, phase, cause->message);
    workdir_keep(workdir, error);
    return FALSE;
}

gboolean workdir_deliver(const Workdir *workdir, const char *result, const char *entry,
                         GError **error)
{
    g_autofree char *tree = path_join(entry, "tree");
    g_autofree char *log = path_join(entry, "log");
    g_autofree char *record = path_join(entry, MAKE_SECONDS_FILE);
    g_autofree char *seconds = g_strdup_printf("%.2f\n", workdir->make_seconds);
    return tree_move(result, tree, error) && tree_move(workdir->log, log, error) &&
           file_write(record, seconds, error);
}

static gboolean fits(const WorkdirLabel *label, char **fields)
{
    /* "clang" stands for any version. */
    g_autofree char *compiler = text_capture(fields[COMPILER_FIELD], "^(.*?)[0-9]*$");
    WorkdirLabel wider = *label;
    wider.compiler = text_is(label->compiler, compiler) ? NULL : label->compiler;
    g_autoptr(GPtrArray) wanted = fields_of(&wider);
    FOR_EACH (const char, field, wanted)
        if (!text_is(field, ANY) && !text_is(fields[field_index], ANY) &&
            !text_is(field, fields[field_index]))
            return FALSE;
    return TRUE;
}

static char *describe(char **fields)
{
    static const char *const nouns[LABEL_FIELDS] = {"", "stack ", "GPU ", "", "MPI "};
    g_autoptr(GPtrArray) words = strings_new();
    for (size_t i = 0; i < LABEL_FIELDS; i++)
        if (!text_is(fields[i], ANY) && !text_is(fields[i], DEFAULT_COMPILER_LABEL))
            strings_addf(words, "%s%s", nouns[i], fields[i]);
    g_autofree char *cell = strings_join(words, ", ");
    return g_strdup_printf("%s (%s)", fields[LABEL_FIELDS], cell);
}

Sandbox *workdir_find_failed(const char *cache, const WorkdirLabel *label, char **description,
                             GError **error)
{
    g_autofree char *work = cache_path(cache, "work", NULL);
    g_autoptr(GPtrArray) names = folder_list(work);
    g_autofree char *newest = NULL;
    gint64 newest_time = 0;
    FOR_EACH (const char, name, names) {
        g_auto(GStrv) fields = g_strsplit(name, SEPARATOR, LABEL_FIELDS + 1);
        g_autofree char *record = path_join(work, name, SANDBOX_FILE);
        struct stat status;
        if (g_strv_length(fields) <= LABEL_FIELDS || !fits(label, fields) ||
            stat(record, &status) != 0)
            continue;
        gint64 time = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
        if (time <= newest_time)
            continue;
        newest_time = time;
        g_free(newest);
        newest = g_steal_pointer(&record);
        g_free(*description);
        *description = describe(fields);
    }
    if (!newest)
        return fail_null(error, ERROR_INPUT,
                         "no failed step of this selection is kept in %s\nRun 'hpcpkg build' "
                         "first, with the same --cache.",
                         cache);
    return sandbox_load(newest, error);
}
