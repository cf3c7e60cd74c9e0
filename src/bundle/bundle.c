#include "bundle/bundle.h"

#include "base/digest.h"
#include "base/events.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/list.h"
#include "base/output.h"
#include "base/text.h"
#include "base/yaml.h"
#include "build/build.h"
#include "resolve/conda.h"
#include "resolve/keys.h"
#include "resolve/resolve.h"

#define BUNDLE_LOCKS "locks"
#define REPLACED_LOCKS BUNDLE_LOCKS "/replaced"
#define STEP "bundle"

typedef struct {
    const Plan *plan;
    const Fetcher *fetcher;
    const char *folder;
    char *files;
    GPtrArray *sources; /* Components */
    GPtrArray *sums;    /* of the files that the plan needs */
} Gathering;

static gboolean add_file(const Gathering *gathering, const char *path, const char *sha256,
                         GError **error)
{
    g_autofree char *copy = path_join(gathering->files, sha256);
    g_autofree char *present = file_checksum_like(copy, sha256, NULL);
    strings_add_once(gathering->sums, sha256);
    return interrupt_check(error) &&
           (text_is(present, sha256) || file_copy_whole(path, copy, error));
}

static gboolean add_own_sources(const Gathering *gathering, GError **error)
{
    FOR_EACH (const Component, component, gathering->sources) {
        const Source *source = &component->source;
        if (source->path && source->path == component->version->folder)
            continue;
        if (source->is_folder)
            event_note("the folder %s is not put into the bundle: bring it, and name it with "
                       "--source",
                       source->path);
        g_autoptr(GPtrArray) archives = source->is_folder ? NULL : source_archives(source);
        FOR_EACH (const Source, archive, archives)
            if (archive->path && !add_file(gathering, archive->path, archive->sha256, error))
                return FALSE;
    }
    return TRUE;
}

static gboolean add_from_conda(const Gathering *gathering, const GPtrArray *packages,
                               GError **error)
{
    Conda conda = conda_for(gathering->plan->target, gathering->fetcher->cache);
    FOR_EACH (const LockedPackage, package, packages)
        strings_add_once(gathering->sums, package->checksum);
    event_emit(EVENT_PROGRESS, STEP, "from " CONDA_CHANNEL);
    return conda_gather(&conda, packages, ROLE_TOOL, gathering->files, error) &&
           conda_gather(&conda, packages, ROLE_LIBRARY, gathering->files, error);
}

/* RPMs are checked against these when they are installed. The pinned ones come with hpcpkg. */
static gboolean add_keys(const Gathering *gathering, const GPtrArray *repos, GError **error)
{
    FOR_EACH (const Repo, repo, repos)
        if (!repo_bundle_keys(gathering->plan->target->catalog, gathering->fetcher, repo,
                              gathering->folder, error))
            return FALSE;
    return TRUE;
}

static gboolean add_packages(const Gathering *gathering, GError **error)
{
    const Plan *plan = gathering->plan;
    const GPtrArray *sdks = target_all_sdks(plan->target);
    FOR_EACH (const Sdk, sdk, sdks) {
        if (sdk->spec && !(sdk->distro ? add_keys(gathering, sdk_repos(sdk), error)
                                       : add_from_conda(gathering, sdk->packages, error)))
            return FALSE;
    }
    /* One by one, since two roots may have one package in two versions. */
    FOR_EACH (const RootSpec, spec, plan->roots)
        if (spec->toolchain && !add_from_conda(gathering, spec->packages, error))
            return FALSE;
    return plan->target->root_kind != ROOT_NATIVE ||
           add_keys(gathering, plan->target->distro->repos, error);
}

/* It may be the only means to build a published release again. */
static gboolean keep_replaced(const Gathering *gathering, const char *stem, const char *before,
                              const char *after, GError **error)
{
    if (!before || text_is(before, after))
        return TRUE;
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, before, -1);
    g_autofree char *path =
        g_strdup_printf("%s/" REPLACED_LOCKS "/%s_%.8s.yaml", gathering->folder, stem, sum);
    event_note("the bundle's earlier lock for this build is now %s", path);
    return file_write(path, before, error);
}

static gboolean add_lock(const Gathering *gathering, GError **error)
{
    const Plan *plan = gathering->plan;
    g_autoptr(GPtrArray) words = strings_new();
    strings_add(words, plan->target->distro->name, host_architecture(), plan->subject, plan->gpu,
                NULL);
    strings_add(words, plan->compiler->option, NULL);
    strings_add(words, plan->other_mpi, NULL);
    g_autofree char *stem = strings_join(words, "_");
    g_autofree char *name = g_strconcat(stem, ".yaml", NULL);
    g_autofree char *path = path_join(gathering->folder, BUNDLE_LOCKS, name);
    g_autoptr(Json) lock = plan_describe_lock(plan);
    g_autofree char *before = file_read(path, NULL, NULL);
    g_autofree char *after = yaml_format(lock, path, error);
    return after && keep_replaced(gathering, stem, before, after, error) &&
           file_write(path, after, error);
}

/* An installed SDK shows its version only to the build, which may then take another source. Who
 * brings one version's source may have no way to download the others. */
static GPtrArray *sources_of(const Plan *plan)
{
    GPtrArray *sources = arena_list(plan->arena);
    FOR_EACH (Component, component, plan->components) {
        g_ptr_array_add(sources, component);
        FOR_EACH (Component, other, component->alternatives) {
            if (component->source.path && !other->source.path)
                continue;
            event_note(
                "the bundle gets %s %s as well as %s: the installed SDK decides between them",
                other->name, other->version->name, component->version->name);
            g_ptr_array_add(sources, other);
        }
    }
    return sources;
}

static GPtrArray *downloads_of(const Plan *plan, GPtrArray *sources)
{
    GPtrArray *downloads = g_ptr_array_new();
    build_add_downloads(sources, downloads);
    if (plan->target->root_kind == ROOT_NATIVE)
        resolve_add_downloads(plan->target, root_specs_packages(plan->arena, plan->roots),
                              plan->target->distro->repos, downloads);
    const GPtrArray *sdks = target_all_sdks(plan->target);
    FOR_EACH (const Sdk, sdk, sdks)
        if (sdk->distro)
            resolve_add_downloads(plan->target, sdk->packages, sdk_repos(sdk), downloads);
    return downloads;
}

static gboolean gather(const Gathering *gathering, const GPtrArray *downloads, GError **error)
{
    FOR_EACH (const Download, download, downloads)
        if (!add_file(gathering, download->path, download->checksum, error))
            return FALSE;
    return add_own_sources(gathering, error) && add_packages(gathering, error) &&
           add_lock(gathering, error);
}

gboolean bundle_add(const Plan *plan, const Fetcher *fetcher, const char *folder, gint64 *size,
                    GError **error)
{
    if (!plan_follow_sdks(plan, error))
        return FALSE;
    g_autofree char *files = path_join(folder, BUNDLE_FILES);
    GPtrArray *sources = sources_of(plan);
    g_autoptr(GPtrArray) sums = strings_new();
    g_autoptr(GPtrArray) downloads = downloads_of(plan, sources);
    g_autofree char *locks = path_join(folder, BUNDLE_LOCKS);
    if (!output_make_folder(files, error) || !output_restrict(files, error) ||
        !output_make_folder(locks, error) || !output_restrict(locks, error) ||
        !fetch_all(fetcher, downloads, "fetch", error))
        return FALSE;
    event_emit(EVENT_STARTED, STEP, NULL);
    if (!event_finish(STEP, gather(&(Gathering){plan, fetcher, folder, files, sources, sums},
                                   downloads, error)))
        return FALSE;
    *size = 0;
    FOR_EACH (const char, sum, sums) {
        g_autofree char *path = path_join(files, sum);
        gint64 bytes = file_size(path);
        if (bytes < 0)
            return fail_errno(error, "cannot read %s", path);
        *size += bytes;
    }
    return TRUE;
}

GPtrArray *bundle_read_locks(Arena *arena, const char *folder, GError **error)
{
    g_autofree char *top = path_join(folder, BUNDLE_LOCKS);
    g_autoptr(GPtrArray) names = folder_list(top);
    GPtrArray *locks = arena_list(arena);
    FOR_EACH (const char, name, names) {
        if (!text_matches(name, "^[^.].*\\.yaml$"))
            continue;
        g_autofree char *path = path_join(top, name);
        Lock *lock = lock_read(arena, path, error);
        if (!lock)
            return NULL;
        lock->is_bundled = TRUE;
        if (text_is(lock->arch, host_architecture()))
            g_ptr_array_add(locks, lock);
    }
    if (locks->len == 0)
        return fail_null(error, ERROR_INPUT,
                         "%s is not a bundle for %s: it has no such lock in " BUNDLE_LOCKS
                         "/\nMake "
                         "one on a connected host of that architecture: hpcpkg fetch --to DIR",
                         folder, host_architecture());
    return locks;
}
