/* The roots that stand in for nodes. They are cached like a build's, and hold what the packages
 * require of the target, so only the stack's own are installed each time. */

#include "base/error.h"
#include "base/events.h"
#include "base/list.h"
#include "base/text.h"
#include "cache/cache.h"
#include "fetch/unpack.h"
#include "resolve/loss.h"
#include "resolve/resolve.h"
#include "root/root.h"
#include "verify/verification.h"

#include <string.h>

const char *const level_names[LEVEL_BEST] = {
    [LEVEL_NATIVE] = "native", [LEVEL_PORTABLE] = "portable", [LEVEL_BUILD] = "build"};

/* The report has the libraries' sonames; only the deb has their packages. */
static gboolean add_deb_depends(const Verification *verification, const ReportPackage *package,
                                GPtrArray *names, GError **error)
{
    g_autofree char *path = path_join(verification->folder, "packages", package->file);
    g_autofree char *control = unpack_deb_control(&(PackageFile){.archive = path, .what = path},
                                                  verification->work, error);
    g_autofree char *depends = control ? text_capture(control, "^Depends: (.*)") : NULL;
    g_autoptr(GPtrArray) terms = strings_split(depends, ",");
    FOR_EACH (const char, term, terms)
        g_ptr_array_add(names, text_capture(term, "^ *([^ (|:]+)"));
    return control != NULL;
}

static GPtrArray *outside_requirements(const Verification *verification, const Node *node,
                                       GError **error)
{
    g_autoptr(GPtrArray) all = strings_new();
    FOR_EACH (const ReportPackage, package, node->packages) {
        strings_extend(all, package->requires);
        if (distro_is_deb(verification->distro) &&
            !add_deb_depends(verification, package, all, error))
            return NULL;
        FOR_EACH (const char, soname,
                  distro_is_deb(verification->distro) ? NULL : package->libraries)
            strings_addf(all, "%s()(64bit)", soname);
    }
    GPtrArray *names = arena_strings(verification->arena);
    strings_merge(names, verification->distro->node);
    FOR_EACH (const char, name, all)
        if (!list_find(verification->report->packages, name))
            strings_add_once(names, name);
    return names;
}

/* With the SDKs that the packages require, in the releases that they were built with. */
static Selection select_for(const Verification *verification, gboolean has_sdks)
{
    Selection selection = verification->options->selection;
    selection.distro = verification->distro;
    selection.compiler = verification->lock->compiler_option;
    selection.overrides.versions = arena_list(verification->arena);
    g_autoptr(GPtrArray) kinds = strings_new();
    FOR_EACH (const ReportSdk, sdk, has_sdks ? verification->report->sdks : NULL) {
        const LockedSdk *locked = list_find(verification->lock->sdks, sdk->name);
        if (!sdk->is_dependency)
            continue;
        strings_add(kinds, sdk->name, NULL);
        if (locked && locked->release)
            pairs_add(verification->arena, selection.overrides.versions, sdk->name,
                      locked->release);
    }
    selection.gpu = kinds->len ? arena_take(verification->arena, strings_join(kinds, "+")) : "none";
    return selection;
}

static GPtrArray *resolve_root(const Verification *verification, RootSpec *spec, GError **error)
{
    GPtrArray *specs = arena_list(verification->arena);
    g_ptr_array_add(specs, spec);
    Fetcher fetcher = target_fetcher(spec->target, verification->options->cache);
    return root_check_host(spec->target, error) && resolve_all(spec->target, specs, &fetcher, error)
               ? specs
               : NULL;
}

static const char *provide_root(Verification *verification, RootSpec *spec, GError **error)
{
    const GPtrArray *specs = spec ? resolve_root(verification, spec, error) : NULL;
    if (!specs)
        return NULL;
    const char *cache = verification->options->cache;
    Fetcher fetcher = target_fetcher(spec->target, cache);
    g_autoptr(GPtrArray) downloads = g_ptr_array_new();
    roots_add_downloads(spec->target, specs, cache, downloads);
    const Root *root = fetch_all(&fetcher, downloads, "fetch", error)
                           ? list_item(roots_provide(spec->target, specs, cache, error), 0)
                           : NULL;
    verification->libc_version = spec->libc_version;
    if (root || !loss_take(spec->target, error))
        return root ? root->tree : NULL;
    Target *renewed = arena_new0(verification->arena, Target);
    *renewed = *spec->target;
    renewed->fetch.stale = roots_unmade_solutions(spec->target, specs, cache);
    spec->target = renewed;
    spec->packages = NULL;
    return provide_root(verification, spec, error);
}

static void add_needs(const Verification *verification, const char *group, GPtrArray *needs)
{
    const Pair *listed = list_find(verification->defaults->system_needs, group);
    strings_merge(needs, listed ? listed->values : NULL);
}

static gboolean provide_native(Verification *verification, Node *node, GError **error)
{
    const Catalog *catalog = verification->options->catalog;
    g_autoptr(GPtrArray) needs = strings_new();
    if (!node->is_runtime)
        add_needs(verification, "verify", needs);
    const GPtrArray *wanted = outside_requirements(verification, node, error);
    if (!wanted)
        return FALSE;
    gboolean has_sdks = !node->is_runtime;
    FOR_EACH (const ReportComponent, component, verification->report->components)
        has_sdks |= component->links_gpu;
    Selection selection = select_for(verification, has_sdks);
    g_autoptr(GError) cause = NULL;
    node->root = provide_root(
        verification, plan_node_root(catalog, &selection, ROOT_NATIVE, needs, wanted, &cause),
        &cause);
    if (node->root)
        return TRUE;
    /* It is the packages' fault if all else that the root needs can be had. */
    RootSpec *bare = cause->code == ERROR_UNSOLVABLE
                         ? plan_node_root(catalog, &selection, ROOT_NATIVE, needs,
                                          verification->distro->node, NULL)
                         : NULL;
    if (bare && resolve_root(verification, bare, NULL))
        node->fault = arena_copy(verification->arena, cause->message);
    else
        g_propagate_error(error, g_steal_pointer(&cause));
    return node->fault != NULL;
}

static gboolean is_required(const Verification *verification, const char *need)
{
    g_autoptr(GPtrArray) names = strings_new();
    distro_add_packages(verification->distro, need, "verify", names, NULL);
    FOR_EACH (const ReportPackage, package, verification->report->packages)
        FOR_EACH (const char, name, names)
            if (strings_contain(package->requires, name))
                return TRUE;
    return FALSE;
}

/* What the package manager would install. If no portable root has it, the checks that run it fail,
 * and the others still count. */
static void add_required(const Verification *verification, const Selection *selection,
                         GPtrArray *needs)
{
    g_autoptr(GPtrArray) listed = strings_new();
    add_needs(verification, "verify-if-required", listed);
    FOR_EACH (const char, need, listed) {
        g_autoptr(GPtrArray) alone = strings_new();
        strings_add(alone, need, NULL);
        if (is_required(verification, need) &&
            plan_node_root(verification->options->catalog, selection, ROOT_PORTABLE, alone, NULL,
                           NULL))
            strings_add(needs, need, NULL);
    }
}

static const char *provide_portable(Verification *verification, GError **error)
{
    g_autoptr(GPtrArray) needs = strings_new();
    add_needs(verification, "verify", needs);
    add_needs(verification, "verify-portable", needs);
    if (!verification->lock->omits_fortran)
        strings_add(needs, "fortran", NULL);
    Selection selection = select_for(verification, FALSE);
    add_required(verification, &selection, needs);
    return provide_root(verification,
                        plan_node_root(verification->options->catalog, &selection, ROOT_PORTABLE,
                                       needs, NULL, error),
                        error);
}

static const char *find_cached_tree(const Verification *verification, const char *key,
                                    GError **error)
{
    const char *cache = verification->options->cache;
    if (!key || !cache_has(cache, "roots", key))
        return fail_null(error, ERROR_STEP,
                         "the cache does not have the root that %s was built in\nGive the build's "
                         "--cache. An external root is never there.",
                         verification->folder);
    g_autofree char *entry = cache_path(cache, "roots", key);
    return arena_take(verification->arena, path_join(entry, "tree"));
}

/* Adds what `merged` lacks. Nothing goes below a name that is no folder there, such as a link. */
static gboolean add_missing_files(const char *tree, const char *merged, GError **error)
{
    g_autoptr(GPtrArray) items = tree_list(tree, error);
    const char *skipped = NULL;
    FOR_EACH (const TreeItem, item, items) {
        if (skipped && path_below(item->name, skipped))
            continue;
        g_autofree char *path = path_join(merged, item->name);
        struct stat status;
        if (lstat(path, &status) == 0)
            skipped = S_ISDIR(status.st_mode) ? NULL : item->name;
        else if (!tree_copy_item(item, path, TREE_SHARE, error))
            return FALSE;
    }
    return items != NULL;
}

/* No single root need have every component's libraries, so the others are laid under the largest.
 */
static const char *find_build_root(Verification *verification, GError **error)
{
    const Report *report = verification->report;
    verification->libc_version = report->root.glibc;
    const char *largest = find_cached_tree(verification, report->root.key, error);
    if (!largest || report->roots->len < 2)
        return largest;
    const char *merged = arena_take(verification->arena, path_join(verification->work, "roots"));
    if (!folder_make(merged, error) || !add_missing_files(largest, merged, error))
        return NULL;
    FOR_EACH (const ReportRoot, root, report->roots) {
        const char *tree = find_cached_tree(verification, root->key, error);
        if (!tree || (!text_is(tree, largest) && !add_missing_files(tree, merged, error)))
            return NULL;
    }
    return merged;
}

static gboolean provide_level(Verification *verification, const GPtrArray *nodes, Level level,
                              GError **error)
{
    verification->level = level;
    const char *shared = level == LEVEL_PORTABLE ? provide_portable(verification, error)
                         : level == LEVEL_BUILD  ? find_build_root(verification, error)
                                                 : NULL;
    FOR_EACH (Node, node, nodes)
        if (level == LEVEL_NATIVE ? !provide_native(verification, node, error)
                                  : !(node->root = shared))
            return FALSE;
    return TRUE;
}

/* Only for want of the network. Requirements that the target cannot meet are never passed over. */
static gboolean provide_best(Verification *verification, const GPtrArray *nodes, GError **error)
{
    g_autoptr(GError) cause = NULL;
    provide_level(verification, nodes, LEVEL_NATIVE, &cause);
    if (!cause)
        return TRUE;
    gboolean is_portable = text_is(verification->lock->root.kind, "portable");
    gboolean is_cut_off = cause->code == ERROR_OFFLINE;
    if (!is_cut_off && !(is_portable && cause->code == ERROR_MIRROR_UNREACHABLE)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    event_note("%s's own packages cannot be downloaded, so verify uses a lower level: %.*s",
               verification->distro->name, (int)strcspn(cause->message, "\n"), cause->message);
    if (is_portable &&
        provide_level(verification, nodes, LEVEL_PORTABLE, is_cut_off ? NULL : error))
        return TRUE;
    return is_cut_off && provide_level(verification, nodes, LEVEL_BUILD, error);
}

static Node *node_new(const Verification *verification, gboolean is_runtime)
{
    Node *node = arena_new0(verification->arena, Node);
    *node = (Node){.is_runtime = is_runtime,
                   .package =
                       arena_printf(verification->arena, "%s%s", verification->report->use.package,
                                    is_runtime ? "-runtime" : ""),
                   .packages = arena_list(verification->arena)};
    report_add_closure(verification->report, node->package, node->packages);
    return node;
}

GPtrArray *nodes_provide(Verification *verification, GError **error)
{
    GPtrArray *nodes = arena_list(verification->arena);
    g_ptr_array_add(nodes, node_new(verification, TRUE));
    g_ptr_array_add(nodes, node_new(verification, FALSE));
    Level level = verification->options->level;
    if (level == LEVEL_BEST ? provide_best(verification, nodes, error)
                            : provide_level(verification, nodes, level, error))
        return nodes;
    g_prefix_error(error, "cannot make a root to verify in: ");
    if (verification->level == LEVEL_NATIVE)
        error_advise(error, "--verify-root portable or build proves less, without the target's "
                            "packages.");
    return NULL;
}
