/* A GPU SDK, wherever it came from, is one folder with include/ and lib/. */

#include "base/cache.h"
#include "base/digest.h"
#include "base/list.h"
#include "base/tree.h"
#include "fetch/unpack.h"
#include "resolve/resolve.h"
#include "root/abi.h"
#include "root/kinds.h"
#include "root/rpm_check.h"

typedef struct {
    const Plan *plan;
    const Sdk *sdk;
    const char *cache;
} SdkRequest;

static char *key_of_packages(const Sdk *sdk)
{
    g_autoptr(Digest) digest = digest_new();
    FOR_EACH (const LockedPackage, package, sdk->packages)
        digest_add(digest, package->sha256);
    digest_add(digest, sdk->spec->include);
    digest_add(digest, sdk->spec->lib);
    return digest_key(digest);
}

/* An installed SDK is gigabytes, so sizes and times stand for the contents. */
static char *key_of_folder(const char *folder, GError **error)
{
    static const char *const parts[] = {"include", "lib"};
    g_autoptr(Digest) digest = digest_new();
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *top = path_join(folder, parts[i]);
        g_autoptr(GPtrArray) items = tree_list(top, error);
        if (!items)
            return NULL;
        FOR_EACH (const TreeItem, item, items) {
            digest_add(digest, item->name);
            digest_add(digest, item->link);
            digest_add_number(digest, item->status.st_size);
            digest_add_number(digest, item->status.st_mtim.tv_sec);
            digest_add_number(digest, item->status.st_mtim.tv_nsec);
        }
    }
    return digest_key(digest);
}

void sdk_add_downloads(const Plan *plan, const Sdk *sdk, const char *cache, GPtrArray *downloads)
{
    if (!sdk->spec)
        return;
    g_autofree char *key = key_of_packages(sdk);
    g_autofree char *entry = cache_path(cache, "sdks", key);
    if (!path_exists(entry))
        resolve_add_downloads(plan->arena, sdk->packages, sdk_repos(sdk), downloads);
}

static gboolean unpack_all(const SdkRequest *request, const char *tree, GPtrArray *abi,
                           GError **error)
{
    const Sdk *sdk = request->sdk;
    if (!distro_is_deb(sdk->distro) &&
        !rpm_check_packages(request->plan, request->cache, sdk->packages, sdk_repos(sdk), error))
        return FALSE;
    g_autofree char *downloads = fetch_folder(request->cache);
    g_autoptr(GPtrArray) folders = strings_new();
    g_ptr_array_add(folders, g_strdup(sdk->spec->lib));
    FOR_EACH (const LockedPackage, package, sdk->packages) {
        g_autofree char *archive = path_join(downloads, package->sha256);
        g_autoptr(GPtrArray) paths = strings_new();
        if (!unpack_package(&(PackageFile){archive, package->path, FALSE, paths}, tree, error))
            return FALSE;
        abi_add_package(request->plan->arena, abi, tree, folders, package->name, paths);
    }
    return TRUE;
}

static gboolean move_into_view(const char *tree, const char *from, const char *view,
                               const char *name, GError **error)
{
    g_autofree char *real = path_in_root(tree, from);
    g_autofree char *destination = path_join(view, name);
    return !real || !path_exists(real) || file_move(real, destination, error);
}

static gboolean fill(const char *entry, gpointer data, GError **error)
{
    const SdkRequest *request = data;
    const Sdk *sdk = request->sdk;
    g_autoptr(Scratch) tree = path_join(entry, "unpacked");
    g_autofree char *view = path_join(entry, "view");
    g_autofree char *abi_file = path_join(entry, ABI_FILE);
    g_autofree char *origin = g_strdup_printf("what %s's file lists", sdk->distro->name);
    g_autoptr(GPtrArray) abi = g_ptr_array_new();
    return unpack_all(request, tree, abi, error) &&
           move_into_view(tree, sdk->spec->include, view, "include", error) &&
           move_into_view(tree, sdk->spec->lib, view, "lib", error) &&
           gpu_check_sdk(sdk->gpu, view, origin, error) && abi_write(abi, abi_file, error);
}

gboolean sdk_provide(const Plan *plan, Sdk *sdk, const char *cache, GError **error)
{
    Arena *arena = plan->arena;
    if (!sdk->spec) {
        sdk->key = arena_take(arena, key_of_folder(sdk->folder, error));
        return sdk->key != NULL;
    }
    sdk->key = arena_take(arena, key_of_packages(sdk));
    CacheSlot slot = {cache, "sdks", sdk->key, arena_printf(arena, "%s SDK", sdk->name)};
    g_autofree char *entry = cache_provide(&slot, fill, &(SdkRequest){plan, sdk, cache}, error);
    if (!entry)
        return FALSE;
    g_autofree char *abi_file = path_join(entry, ABI_FILE);
    sdk->folder = arena_take(arena, path_join(entry, "view"));
    sdk->abi = abi_read(arena, abi_file, error);
    return sdk->abi != NULL;
}
