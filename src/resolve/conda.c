#include "resolve/conda.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "base/process.h"
#include "base/text.h"
#include "base/tree.h"
#include "cache/cache.h"
#include "fetch/fetch.h"
#include "fetch/micromamba.h"
#include "resolve/loss.h"

enum { MANY_PACKAGES = 20 };

gboolean conda_require(GError **error)
{
    return micromamba_require(
        "If you can reach the target's mirror, --root native needs no micromamba.", error);
}

Conda conda_for(const Target *target, const char *cache)
{
    const char *glibc =
        target->root_kind == ROOT_PORTABLE ? pairs_text(target->distro->portable, "glibc") : NULL;
    return (Conda){target->arena,        cache, glibc, target->fetch.is_offline,
                   target->fetch.bundle, target};
}

static GPtrArray *create_command(const Conda *conda, const char *folder, const char *archives)
{
    return micromamba_create(conda->cache, conda->glibc, folder, archives);
}

static gboolean explain_loss(const Conda *conda, GError **error)
{
    error_advise(error, "%s", loss_remedy(conda->target));
    if (error && loss_is_repairable(conda->target))
        (*error)->code = ERROR_GONE;
    return FALSE;
}

static gboolean fail_as_changed(const Conda *conda, const LockedPackage *package, GError **error)
{
    error_set(error, ERROR_STEP, CONDA_CHANNEL " has another %s than was solved for",
              package->path);
    return explain_loss(conda, error);
}

/* Runs a command that downloads these LockedPackages. With --quiet it would not say why it fails.
 */
static gboolean run_download(const Conda *conda, Process process, const GPtrArray *packages,
                             GError **error)
{
    g_autoptr(GString) progress G_GNUC_UNUSED = process.output = g_string_new(NULL);
    g_autoptr(GString) messages = process.messages = g_string_new(NULL);
    g_autoptr(GError) cause = NULL;
    if (micromamba_run(&process, conda->cache, &cause))
        return TRUE;
    g_autoptr(GPtrArray) lost = strings_new();
    FOR_EACH (const LockedPackage, package, cause->code == ERROR_INTERRUPTED ? NULL : packages)
        if (micromamba_reports_loss(messages->str, package->name, package->path))
            strings_add_once(lost, package->path);
    if (lost->len == 0) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    g_autofree char *names = strings_join(lost, ", ");
    error_set(error, ERROR_STEP, CONDA_CHANNEL " no longer has %s", names);
    return explain_loss(conda, error);
}

gboolean conda_solve(const Conda *conda, const GPtrArray *specs, const char *role,
                     GPtrArray *packages, GError **error)
{
    Arena *arena = conda->arena;
    const char *cache = conda->cache;
    if (specs->len == 0)
        return TRUE;
    if (conda->is_offline)
        return fail(error, ERROR_OFFLINE,
                    "--offline: the cache has no solution from " CONDA_CHANNEL " for this "
                    "build\nRun once without --offline, or bring a bundle: hpcpkg fetch --to DIR");
    g_autofree char *unused = cache_path(cache, "work", "conda-dry-run");
    g_autoptr(GPtrArray) argv = create_command(conda, unused, NULL);
    strings_add(argv, "--dry-run", "--json", NULL);
    if (conda->target->fetch.refreshes || conda->target->fetch.stale)
        strings_add(argv, "--repodata-ttl", "0", NULL);
    strings_extend(argv, specs);
    g_autoptr(GString) output = g_string_new(NULL);
    gboolean solved = micromamba_run(&(Process){.argv = argv, .output = output}, cache, error);
    g_autoptr(Json) answer = json_tokener_parse(output->str);
    if (!solved) {
        FOR_EACH_JSON (problem, json_get(answer, "solver_problems"))
            error_advise(error, "| %s", json_object_get_string(problem));
        return FALSE;
    }

    Json *links = json_get(json_get(answer, "actions"), "LINK");
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    FOR_EACH_JSON (link, links) {
        LockedPackage *package = arena_new0(arena, LockedPackage);
        *package = (LockedPackage){.name = arena_copy(arena, json_get_text(link, "name")),
                                   .version = arena_copy(arena, json_get_text(link, "version")),
                                   .build = arena_copy(arena, json_get_text(link, "build")),
                                   .repo = CONDA_CHANNEL,
                                   .path = arena_copy(arena, json_get_text(link, "fn")),
                                   .checksum = arena_copy(arena, json_get_text(link, "sha256")),
                                   .role = role};
        if (package->name && package->version && package->build && package->path &&
            package->checksum)
            g_ptr_array_add(found, package);
    }
    if (found->len == 0 || found->len != json_length(links))
        return fail(error, ERROR_STEP,
                    "cannot read micromamba's solution\nUpdate it: micromamba self-update");
    list_sort_by_name(found);
    FOR_EACH (LockedPackage, package, found)
        g_ptr_array_add(packages, package);
    return TRUE;
}

static void add_exact_specs(GPtrArray *argv, const GPtrArray *packages)
{
    FOR_EACH (const LockedPackage, package, packages)
        strings_addf(argv, "%s==%s=%s", package->name, package->version, package->build);
}

static gboolean has_checksum(const char *path, const LockedPackage *package)
{
    g_autofree char *sum = file_sha256(path, NULL);
    return text_is(sum, package->checksum);
}

static char *find_archive(const Conda *conda, const LockedPackage *package)
{
    g_autofree char *bundled =
        conda->bundle ? path_join(conda->bundle, BUNDLE_FILES, package->checksum) : NULL;
    if (bundled && has_checksum(bundled, package))
        return g_steal_pointer(&bundled);
    g_autofree char *archives = cache_path(conda->cache, "conda", CONDA_ARCHIVE_FOLDER);
    return micromamba_find_archive(archives, package->path, package->checksum);
}

/* Into an empty folder, since micromamba fetches no archive that it has unpacked before. */
static char *download_archive(const Conda *conda, const LockedPackage *package, const char *scratch,
                              GError **error)
{
    g_autofree char *unused = path_join(scratch, "unused");
    g_autoptr(GPtrArray) argv = create_command(conda, unused, scratch);
    strings_add(argv, "--download-only", "--no-deps", NULL);
    strings_addf(argv, "%s==%s=%s", package->name, package->version, package->build);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    list_add_once(alone, package);
    if (!run_download(conda, (Process){.argv = argv}, alone, error))
        return NULL;
    char *path = micromamba_find_archive(scratch, package->path, package->checksum);
    if (!path)
        fail_as_changed(conda, package, error);
    return path;
}

static char *require_archive(const Conda *conda, const LockedPackage *package, GError **error)
{
    char *path = find_archive(conda, package);
    if (path)
        return path;
    if (conda->bundle)
        return fail_null(error, ERROR_OFFLINE,
                         "the bundle %s lacks %s, or has it damaged\nMake it again with 'hpcpkg "
                         "fetch' and this build's options, and copy all of it.",
                         conda->bundle, package->path);
    return fail_null(error, ERROR_OFFLINE,
                     "--offline: the cache lacks %s\nRun once without --offline.", package->path);
}

/* micromamba's store shares files with earlier roots, and so their damage. With these it reads each
 * package through, and unpacks a damaged one anew. */
static void add_store_checks(GPtrArray *argv)
{
    strings_add(argv, "--safety-checks", "enabled", "--extra-safety-checks", NULL);
}

static gboolean download_all(const Conda *conda, const GPtrArray *packages, GError **error)
{
    g_autofree char *unused = cache_path(conda->cache, "work", "conda-download");
    g_autoptr(GPtrArray) argv = create_command(conda, unused, NULL);
    strings_add(argv, "--download-only", "--no-deps", NULL);
    add_store_checks(argv);
    add_exact_specs(argv, packages);
    return run_download(conda, (Process){.argv = argv}, packages, error) &&
           tree_remove(unused, error);
}

gboolean conda_gather(const Conda *conda, const GPtrArray *packages, const char *role,
                      const char *folder, GError **error)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    FOR_EACH (LockedPackage, package, packages) {
        g_autofree char *copy = path_join(folder, package->checksum);
        if (text_is(package->role, role) && !has_checksum(copy, package))
            g_ptr_array_add(missing, package);
    }
    g_autoptr(Scratch) scratch = cache_scratch(conda->cache, error);
    if (!scratch || (missing->len && !conda->is_offline && !download_all(conda, missing, error)))
        return FALSE;
    FOR_EACH (const LockedPackage, package, missing) {
        g_autofree char *path = conda->is_offline ? require_archive(conda, package, error)
                                                  : find_archive(conda, package);
        if (!path && !conda->is_offline)
            path = download_archive(conda, package, scratch, error);
        g_autofree char *copy = path_join(folder, package->checksum);
        if (!path || !file_copy_whole(path, copy, error))
            return FALSE;
    }
    return TRUE;
}

/* Given a list of archives, micromamba reads no channel. */
static gboolean install_archives(const Conda *conda, const GPtrArray *packages,
                                 const CondaInstall *install, GError **error)
{
    g_autoptr(Scratch) scratch = cache_scratch(conda->cache, error);
    g_autoptr(GString) list = g_string_new("@EXPLICIT\n");
    FOR_EACH (const LockedPackage, package, scratch ? packages : NULL) {
        g_autofree char *archive = require_archive(conda, package, error);
        g_autofree char *named = path_join(scratch, package->path);
        if (!archive || !file_share(archive, named, error))
            return FALSE;
        g_autofree char *url = g_filename_to_uri(named, NULL, NULL);
        g_string_append_printf(list, "%s\n", url);
    }
    g_autofree char *list_path = scratch ? path_join(scratch, "list.txt") : NULL;
    if (!list_path || !file_write(list_path, list->str, error))
        return FALSE;
    /* What it unpacks is filed under these paths, and so would never be found again. */
    g_autoptr(GPtrArray) argv = create_command(conda, install->folder, scratch);
    strings_add(argv, "--quiet", "--relocate-prefix", install->seen_as, "--offline", "--file",
                list_path, NULL);
    return micromamba_run(&(Process){.argv = argv, .log = install->log}, conda->cache, error);
}

static gboolean check_installed(const Conda *conda, const GPtrArray *packages, const char *folder,
                                GError **error)
{
    g_autofree char *records = path_join(folder, "conda-meta");
    g_autoptr(GPtrArray) names = folder_list(records);
    guint count = 0;
    FOR_EACH (const char, name, names)
        count += g_str_has_suffix(name, ".json");
    FOR_EACH (const LockedPackage, package, packages) {
        g_autofree char *path = g_strdup_printf("%s/%s-%s-%s.json", records, package->name,
                                                package->version, package->build);
        g_autoptr(Json) record = json_object_from_file(path);
        if (!text_is(json_get_text(record, "sha256"), package->checksum))
            return fail_as_changed(conda, package, error);
    }
    return count == packages->len ||
           fail(error, ERROR_STEP,
                "micromamba installed more packages than were solved for\nSolve again with "
                "--refresh, and without --lock.");
}

static const char *mark_of(const Conda *conda, const LockedPackage *package)
{
    return arena_take(conda->arena,
                      path_join(conda->cache, CONDA_ARCHIVE_FOLDER, package->checksum));
}

gboolean conda_install(const Conda *conda, const CondaInstall *install, GError **error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    FOR_EACH (LockedPackage, package, install->packages)
        if (text_is(package->role, install->role))
            g_ptr_array_add(chosen, package);
    if (chosen->len == 0)
        return folder_make(install->folder, error);
    if (conda->is_offline)
        return install_archives(conda, chosen, install, error);
    /* The checks take longer than the installation, so a command checks each package once. */
    g_autoptr(GPtrArray) unchecked = g_ptr_array_new();
    FOR_EACH (LockedPackage, package, chosen)
        if (!cache_is_renewed(mark_of(conda, package)))
            g_ptr_array_add(unchecked, package);
    g_autoptr(GPtrArray) argv = create_command(conda, install->folder, NULL);
    strings_add(argv, "--relocate-prefix", install->seen_as, NULL);
    /* A few packages are not worth a second run of micromamba. */
    if (unchecked->len && chosen->len - unchecked->len < MANY_PACKAGES)
        add_store_checks(argv);
    else if (unchecked->len && !download_all(conda, unchecked, error))
        return FALSE;
    add_exact_specs(argv, chosen);
    if (!run_download(conda, (Process){.argv = argv, .log = install->log}, chosen, error))
        return FALSE;
    FOR_EACH (const LockedPackage, package, unchecked)
        cache_mark_renewed(mark_of(conda, package));
    return check_installed(conda, chosen, install->folder, error);
}
