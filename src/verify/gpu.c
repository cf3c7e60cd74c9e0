/* What a check of GPU plug-ins gets beyond the node. */

#include "base/list.h"
#include "base/text.h"
#include "cache/cache.h"
#include "model/paths.h"
#include "verify/verification.h"

#include <string.h>

#define DRIVER_FOLDER BUILD_TOP "/driver"
#define DEVELOPMENT_FOLDER BUILD_TOP "/sdk-development"

gboolean gpu_is_present(const Gpu *gpu)
{
    return gpu->device && path_exists(gpu->device);
}

/* Its library folder on this host; NULL if that is gone. */
static char *find_libraries(const Verification *verification, const ReportSdk *sdk, const Gpu *gpu)
{
    if (*sdk->from == '/') {
        g_autoptr(GPtrArray) folders = gpu_view_folders(gpu, sdk->from, "lib");
        return g_strdup(list_item(folders, 0));
    }
    g_autofree char *entry =
        sdk->key ? cache_path(verification->options->cache, "sdks", sdk->key) : NULL;
    return entry && cache_has(verification->options->cache, "sdks", sdk->key)
               ? path_join(entry, "view/lib")
               : NULL;
}

static gboolean copy_matches(const char *folder, const char *name, const char *suffix,
                             const char *to, GError **error)
{
    g_autofree char *pattern = path_join(folder, name);
    g_autoptr(GPtrArray) paths = paths_matching(pattern);
    FOR_EACH (const char, path, paths) {
        g_autofree char *copy = g_strconcat(to, strrchr(path, '/'), suffix, NULL);
        if (text_matches(copy, "\\.so\\.[0-9]$") && !file_copy(path, copy, error))
            return FALSE;
    }
    return TRUE;
}

/* The host's driver where it has the GPU; else the SDK's stubs, which have the same symbols. */
static gboolean gather_driver(const Gpu *gpu, const char *libraries, const char *to, GError **error)
{
    if (path_exists(to))
        return TRUE;
    g_autofree char *stubs = libraries ? path_join(libraries, "stubs") : NULL;
    gboolean is_gathered = folder_make(to, error);
    FOR_EACH (const char, name, gpu->drivers) {
        if (gpu_is_present(gpu))
            is_gathered = is_gathered && copy_matches("/usr/lib64", name, "", to, error) &&
                          copy_matches("/usr/lib/*-linux-gnu", name, "", to, error);
        else if (stubs)
            is_gathered = is_gathered && copy_matches(stubs, name, ".1", to, error);
    }
    return is_gathered;
}

static gboolean add_driver(const Verification *verification, const Gpu *gpu, const char *libraries,
                           Sandbox *sandbox, GError **error)
{
    g_autofree char *driver = g_strdup_printf("%s/driver-%s", verification->work, gpu->name);
    if (!gather_driver(gpu, libraries, driver, error))
        return FALSE;
    sandbox_mount(sandbox, driver, DRIVER_FOLDER, MOUNT_READ_ONLY);
    FOR_EACH (const char, pattern, gpu_is_present(gpu) ? gpu->devices : NULL) {
        g_autoptr(GPtrArray) devices = paths_matching(pattern);
        FOR_EACH (const char, device, devices)
            sandbox_mount(sandbox, device, device, MOUNT_DEVICE);
    }
    return TRUE;
}

/* A library's header may include the SDK's, which no package of ours requires. */
static void add_development_files(const ReportSdk *sdk, const Gpu *gpu, const char *libraries,
                                  Sandbox *sandbox)
{
    gboolean is_folder = *sdk->from == '/';
    g_autofree char *top = is_folder ? g_strdup(sdk->from) : g_path_get_dirname(libraries);
    sandbox_mount(sandbox, top, DEVELOPMENT_FOLDER, MOUNT_READ_ONLY);
    g_autoptr(GPtrArray) folders = strings_new();
    FOR_EACH (const char, name, gpu->include_folders)
        strings_addf(folders, DEVELOPMENT_FOLDER "/%s", name);
    g_autofree char *headers = strings_join(folders, ":");
    const char *lib = path_below(libraries, top);
    g_autofree char *to_link = g_strdup_printf(DEVELOPMENT_FOLDER "/%s", lib ? lib : "lib");
    sandbox_set(sandbox, "CPATH", headers);
    sandbox_set(sandbox, "LIBRARY_PATH", to_link);
}

/* An SDK that no package brings may itself need what this root lacks; that is not the build's
 * fault. */
static gboolean find_unmet(Verification *verification, const Gpu *gpu, const char *folder,
                           const Sandbox *sandbox, const char **obstacle, GError **error)
{
    g_autoptr(GPtrArray) argv = strings_new();
    strings_add(argv, "env", NULL);
    strings_addf(argv, "LD_LIBRARY_PATH=" DRIVER_FOLDER ":%s", folder);
    strings_add(argv, "bash", "/usr/bin/ldd", NULL);
    FOR_EACH (const char, file, gpu->expect)
        if (text_matches(file, "^lib/[^/]+\\.so$"))
            g_ptr_array_add(argv, path_join(folder, strrchr(file, '/')));
    g_autoptr(GString) output = g_string_new(NULL);
    int status = 0;
    if (!sandbox_run(sandbox, &(Process){.argv = argv, .output = output, .status = &status}, error))
        return FALSE;
    g_autofree char *missing = text_capture(output->str, "(\\S+) => not found");
    if (missing)
        *obstacle =
            arena_printf(verification->arena, "%s itself does not load in this root: it needs %s",
                         gpu->summary, missing);
    return TRUE;
}

gboolean gpu_prepare(Verification *verification, const ReportSdk *sdk, const Gpu *gpu,
                     gboolean has_driver, Sandbox *sandbox, const char **obstacle, GError **error)
{
    g_autofree char *libraries = find_libraries(verification, sdk, gpu);
    gboolean is_installed = sdk->is_dependency && verification->level == LEVEL_NATIVE;
    if (!libraries &&
        (!is_installed || (has_driver && gpu->drivers->len && !gpu_is_present(gpu)))) {
        *obstacle = arena_printf(verification->arena,
                                 "the %s that it was built with is not available", gpu->summary);
        return TRUE;
    }
    if (has_driver && !add_driver(verification, gpu, libraries, sandbox, error))
        return FALSE;
    if (has_driver && libraries)
        add_development_files(sdk, gpu, libraries, sandbox);
    /* Without a run path, the plug-ins expect it where the loader looks by itself. */
    const char *run_path = list_item(sdk->run_paths, 0);
    const char *folder = run_path ? run_path : BUILD_SDKS;
    sandbox_set(sandbox, "LD_LIBRARY_PATH",
                is_installed || run_path ? DRIVER_FOLDER : DRIVER_FOLDER ":" BUILD_SDKS);
    if (is_installed)
        return TRUE;
    /* An installed one's links may lead anywhere within it. */
    gboolean is_whole = *sdk->from == '/' && sdk->runtime;
    sandbox_mount(sandbox, is_whole ? sdk->from : libraries, is_whole ? sdk->runtime : folder,
                  MOUNT_READ_ONLY);
    return find_unmet(verification, gpu, folder, sandbox, obstacle, error);
}
