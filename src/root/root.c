#include "root/root.h"

#include "base/digest.h"
#include "base/interrupt.h"
#include "base/list.h"
#include "base/tree.h"
#include "cache/cache.h"
#include "resolve/conda.h"
#include "resolve/resolve.h"
#include "root/abi.h"
#include "root/accounts.h"
#include "root/external.h"
#include "root/kinds.h"
#include "root/layers.h"
#include "root/rpm_tool.h"

/* In a root's entry: its account files as the packages left them, for the roots that start from it.
 */
#define INSTALLED_ACCOUNTS "installed"

gboolean root_check_host(const Target *target, GError **error)
{
    FOR_EACH (const Sdk, sdk, target->sdks)
        if (!sdk_check_host(sdk, error))
            return FALSE;
    if (target_root_is_external(target))
        return TRUE;
    if (target->root_kind == ROOT_PORTABLE)
        return conda_require(error);
    return distro_is_deb(target->distro) || rpm_require_for(target->distro, error);
}

gboolean roots_inspect(const GPtrArray *specs, const char *cache, GError **error)
{
    FOR_EACH (RootSpec, spec, specs)
        if (target_root_is_external(spec->target) && !external_root_inspect(spec, cache, error))
            return FALSE;
    return TRUE;
}

/* The distro's name is not in it, so distros with one portable toolchain share a root. */
static char *key_of(const RootSpec *spec)
{
    g_autoptr(Digest) digest = digest_new();
    digest_add(digest, target_root_name(spec->target));
    FOR_EACH (const LockedPackage, package, spec->packages) {
        digest_add(digest, package->checksum);
        digest_add(digest, package->role);
    }
    const Toolchain *toolchain = spec->toolchain;
    digest_add_strings(digest,
                       toolchain ? toolchain->files : spec->target->distro->library_folders);
    digest_add_strings(digest, toolchain ? toolchain->runtime_libraries : NULL);
    FOR_EACH (const char, stand_in, toolchain ? toolchain->stand_ins : NULL)
        digest_add(digest, stand_in);
    repos_digest_unchecked(toolchain ? NULL : spec->target->distro->repos, digest);
    return digest_key(digest);
}

/* The RootSpecs of native roots that the cache lacks. */
static GPtrArray *list_missing(const GPtrArray *specs, const char *cache)
{
    GPtrArray *missing = g_ptr_array_new();
    FOR_EACH (RootSpec, spec, specs) {
        g_autofree char *key = key_of(spec);
        cache_hold(cache, "roots", key);
        if (spec->target->root_kind == ROOT_NATIVE && !cache_has(cache, "roots", key))
            g_ptr_array_add(missing, spec);
    }
    return missing;
}

static void inspect_one(gpointer spec, gpointer cache)
{
    g_autofree char *key = key_of(spec);
    cache_has(cache, "roots", key);
}

static void confirm_one(gpointer spec, gpointer cache)
{
    g_autofree char *key = key_of(spec);
    cache_confirm(&(CacheSlot){.cache = cache, .kind = "roots", .key = key});
}

/* Each root has thousands of files. The cache remembers the answers. */
static void look_together(const GPtrArray *specs, const char *cache, GFunc look)
{
    GThreadPool *pool =
        g_thread_pool_new(look, (gpointer)cache, (gint)g_get_num_processors(), FALSE, NULL);
    FOR_EACH (RootSpec, spec, specs)
        g_thread_pool_push(pool, spec, NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
}

void roots_trust(const GPtrArray *specs, const char *cache)
{
    FOR_EACH (const RootSpec, spec, specs) {
        g_autofree char *key = key_of(spec);
        cache_trust(&(CacheSlot){.cache = cache, .kind = "roots", .key = key});
    }
}

gboolean roots_confirm(const GPtrArray *specs, const char *cache, GError **error)
{
    look_together(specs, cache, confirm_one);
    FOR_EACH (const RootSpec, spec, specs) {
        g_autofree char *key = key_of(spec);
        if (cache_inspect(&(CacheSlot){.cache = cache, .kind = "roots", .key = key}) ==
            ENTRY_DAMAGED)
            return fail(error, ERROR_DAMAGED, "the cache's %s is damaged\nRun the command again.",
                        spec->name);
    }
    return TRUE;
}

void roots_add_downloads(const Target *target, const GPtrArray *specs, const char *cache,
                         GPtrArray *downloads)
{
    if (specs->len > 1)
        look_together(specs, cache, inspect_one);
    g_autoptr(GPtrArray) missing = list_missing(specs, cache);
    resolve_add_downloads(target, root_specs_packages(target->arena, missing),
                          target->distro->repos, downloads);
    const GPtrArray *sdks = target_all_sdks(target);
    FOR_EACH (const Sdk, sdk, sdks)
        sdk_add_downloads(target, sdk, cache, downloads);
}

const GPtrArray *roots_unmade_solutions(const Target *target, const GPtrArray *specs,
                                        const char *cache)
{
    GPtrArray *solutions = arena_list(target->arena);
    FOR_EACH (const RootSpec, spec, target_root_is_external(target) ? NULL : specs) {
        g_autofree char *key = key_of(spec);
        if (!cache_has(cache, "roots", key))
            list_add_once(solutions, spec->packages);
    }
    const GPtrArray *sdks = target_all_sdks(target);
    FOR_EACH (const Sdk, sdk, sdks)
        if (sdk_is_unmade(sdk, cache))
            list_add_once(solutions, sdk->packages);
    return solutions;
}

/* Every file belongs to the caller, so a setuid one would hand out the caller's rights. */
static gboolean drop_special_modes(const char *tree, GError **error)
{
    g_autoptr(GPtrArray) items = tree_list(tree, error);
    FOR_EACH (const TreeItem, item, items) {
        mode_t mode = item->status.st_mode;
        if (!item->link && (mode & (S_ISUID | S_ISGID | S_IWOTH)) &&
            chmod(item->path, mode & 0755) != 0)
            return fail_errno(error, "cannot change the mode of %s", item->path);
    }
    return items != NULL;
}

static gboolean fill_tree(const RootDraft *draft, GError **error)
{
    if (draft->spec->target->root_kind == ROOT_PORTABLE)
        return root_fill_portable(draft, error);
    return distro_is_deb(draft->spec->target->distro) ? root_fill_deb(draft, error)
                                                      : root_fill_rpm(draft, error);
}

static gboolean prepend_log(const char *parent, const char *log, GError **error)
{
    g_autofree char *path = path_join(parent, "log");
    g_autofree char *before = file_read(path, NULL, error);
    g_autofree char *own = before ? file_read(log, NULL, error) : NULL;
    g_autofree char *both = own ? g_strconcat(before, own, NULL) : NULL;
    return both && file_write(log, both, error);
}

/* If that fails, the root is installed from scratch, which either works or gives the true cause. */
static gboolean fill_on_parent(RootDraft draft)
{
    g_autofree char *parent =
        draft.spec->target->root_kind == ROOT_NATIVE ? layers_start_from_parent(&draft) : NULL;
    if (!parent)
        return FALSE;
    g_autofree char *accounts = path_join(parent, INSTALLED_ACCOUNTS);
    if (accounts_copy(accounts, draft.tree, NULL) && fill_tree(&draft, NULL) &&
        prepend_log(parent, draft.log, NULL))
        return TRUE;
    g_ptr_array_set_size(draft.abi, 0);
    return FALSE;
}

static gboolean fill_from_scratch(const RootDraft *draft, GError **error)
{
    return interrupt_check(error) && tree_remove(draft->tree, error) &&
           tree_remove(draft->log, error) && fill_tree(draft, error);
}

static gboolean fill(const char *entry, gpointer data, GError **error)
{
    RootDraft draft = *(const RootDraft *)data;
    Arena *arena = draft.spec->target->arena;
    draft.entry = entry;
    draft.tree = arena_take(arena, path_join(entry, "tree"));
    draft.log = arena_take(arena, path_join(entry, "log"));
    draft.abi = arena_list(arena);
    draft.packages = draft.spec->packages;
    if (!fill_on_parent(draft) && !fill_from_scratch(&draft, error)) {
        g_prefix_error(error, "cannot make the build root: ");
        return FALSE;
    }
    layers_add_donors(draft.spec, draft.cache, draft.donors);
    g_autofree char *abi_file = path_join(entry, ABI_FILE);
    g_autofree char *accounts = path_join(entry, INSTALLED_ACCOUNTS);
    return drop_special_modes(draft.tree, error) && accounts_copy(draft.tree, accounts, error) &&
           accounts_add_to_root(draft.tree, error) && abi_write(draft.abi, abi_file, error) &&
           layers_record(&draft, error);
}

static char *provide_entry(RootDraft draft, GError **error)
{
    g_autofree char *key = key_of(draft.spec);
    g_autoptr(GPtrArray) donors = strings_new();
    draft.donors = donors;
    CacheSlot slot = {draft.cache, "roots", key, draft.spec->name};
    return cache_provide_sharing(&slot, donors, fill, &draft, error);
}

static Root *provide(RootSpec *spec, const char *cache, GError **error)
{
    const Target *target = spec->target;
    Arena *arena = target->arena;
    if (target_root_is_external(target))
        return external_root_provide(spec, cache, error);
    g_autofree char *entry = provide_entry((RootDraft){.spec = spec, .cache = cache}, error);
    if (!entry)
        return NULL;
    Root *root = arena_new0(arena, Root);
    root->key = arena_take(arena, g_path_get_basename(entry));
    g_autofree char *abi_file = path_join(entry, ABI_FILE);
    root->tree = arena_take(arena, path_join(entry, "tree"));
    root->log = arena_take(arena, path_join(entry, "log"));
    root->abi =
        target->root_kind == ROOT_PORTABLE ? target->distro->abi : abi_read(arena, abi_file, error);
    return root->abi ? root : NULL;
}

/* It only saves time, so the roots are made without it if it fails. */
static void provide_common_root(const GPtrArray *specs, const char *cache)
{
    g_autoptr(GPtrArray) missing = list_missing(specs, cache);
    const RootSpec *common = layers_common_root(missing, cache);
    if (common)
        g_free(
            provide_entry((RootDraft){.spec = common, .cache = cache, .is_unsolved = TRUE}, NULL));
}

static int compare_sizes(gconstpointer left, gconstpointer right)
{
    return (int)(*(RootSpec *const *)left)->packages->len -
           (int)(*(RootSpec *const *)right)->packages->len;
}

const GPtrArray *roots_provide(const Target *target, const GPtrArray *specs, const char *cache,
                               GError **error)
{
    const GPtrArray *sdks = target_all_sdks(target);
    FOR_EACH (Sdk, sdk, sdks)
        if (!sdk_provide(target, sdk, cache, error))
            return NULL;
    provide_common_root(specs, cache);
    /* The smallest first, since a larger one may start from it. */
    g_autoptr(GPtrArray) ordered = g_ptr_array_new();
    FOR_EACH (RootSpec, spec, specs)
        g_ptr_array_add(ordered, spec);
    g_ptr_array_sort(ordered, compare_sizes);
    g_autoptr(GPtrArray) made = g_ptr_array_new();
    FOR_EACH (RootSpec, spec, ordered) {
        Root *root = provide(spec, cache, error);
        if (!root)
            return NULL;
        root->spec = spec;
        g_ptr_array_add(made, root);
    }
    GPtrArray *roots = arena_list(target->arena);
    FOR_EACH (const RootSpec, spec, specs)
        g_ptr_array_add(roots, (gpointer)roots_find(made, spec));
    return roots;
}

const GPtrArray *roots_foresee(const Target *target, const GPtrArray *specs, const char *cache,
                               GError **error)
{
    gboolean has_sdks = TRUE;
    const GPtrArray *sdks = target_all_sdks(target);
    FOR_EACH (Sdk, sdk, sdks)
        if (!sdk_foresee(target, sdk, cache, &has_sdks, error))
            return NULL;
    gboolean is_external = target_root_is_external(target);
    GPtrArray *roots = arena_list(target->arena);
    FOR_EACH (RootSpec, spec, specs) {
        Root *root = arena_new0(target->arena, Root);
        root->spec = spec;
        root->key = arena_take(target->arena,
                               is_external ? external_root_key(spec, cache, error) : key_of(spec));
        if (!root->key)
            return NULL;
        root->is_cached =
            cache_has(cache, is_external ? "own-roots" : "roots", root->key) && has_sdks;
        g_ptr_array_add(roots, root);
    }
    return roots;
}

const Root *roots_find(const GPtrArray *roots, const RootSpec *spec)
{
    FOR_EACH (const Root, root, roots)
        if (root->spec == spec)
            return root;
    g_assert_not_reached();
}
