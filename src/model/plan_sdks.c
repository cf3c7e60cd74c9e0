#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "model/forms.h"
#include "model/paths.h"
#include "model/plan_parts.h"

#include <stdlib.h>

static const char *value_for(const GPtrArray *pairs, const char *kind)
{
    const char *own = pairs_text(pairs, kind);
    return own ? own : pairs_text(pairs, "");
}

static gboolean use_folder(Plan *plan, Sdk *sdk, const char *folder, GError **error)
{
    /* Links such as /opt/rocm move with each update; the plug-ins need this very version. */
    sdk->folder = arena_take(plan->arena, realpath(folder, NULL));
    if (!sdk->folder || !path_is_folder(sdk->folder))
        return fail(error, ERROR_INPUT,
                    "--gpu-sdk: there is no folder %s\nName the installed %s SDK, or leave the "
                    "option out to have it fetched.",
                    folder, sdk->gpu->summary);
    if (!gpu_check_sdk(sdk->gpu, sdk->folder, folder, error))
        return FALSE;
    sdk->version = arena_take(plan->arena, gpu_read_version(sdk->gpu, sdk->folder, error));
    if (!sdk->runtime && text_matches(sdk->folder, form_prefix.regex))
        sdk->runtime = sdk->folder;
    return sdk->version != NULL;
}

static gboolean use_packages(Plan *plan, Sdk *sdk, GError **error)
{
    const char *from = plan->selection.gpu_sdk_from;
    sdk->distro = plan->distro;
    if (from && !text_is(from, "target") && !text_is(from, plan->distro->name))
        sdk->distro = distro_load(plan->catalog, from, error);
    if (!sdk->distro)
        return FALSE;
    sdk->spec = list_find(sdk->distro->sdks, sdk->name);
    return sdk->spec || fail(error, ERROR_INPUT,
                             "no %s packages are known for %s\nName an installed SDK with "
                             "--gpu-sdk DIR.",
                             sdk->gpu->summary, sdk->distro->name);
}

static gboolean add_sdk(Plan *plan, const char *kind, GError **error)
{
    const Gpu *gpu = list_find(plan->gpus, kind);
    if (!gpu || gpu->expect->len == 0) {
        g_autoptr(GPtrArray) usable = strings_new();
        strings_add(usable, "none", NULL);
        FOR_EACH (const Gpu, other, plan->gpus)
            if (other->expect->len)
                strings_add(usable, other->name, NULL);
        g_autofree char *advice = text_suggest(kind, usable);
        return fail(error, ERROR_INPUT, "--gpu %s: this hpcpkg cannot build for that GPU\n%s", kind,
                    advice);
    }
    Sdk *sdk = arena_new0(plan->arena, Sdk);
    *sdk = (Sdk){
        .name = gpu->name, .gpu = gpu, .view = arena_printf(plan->arena, BUILD_SDKS "/%s", kind)};
    g_ptr_array_add(plan->sdks, sdk);
    const char *runtime = value_for(plan->selection.gpu_runtimes, kind);
    if (runtime && !form_check(&form_prefix, "--gpu-runtime", runtime, error))
        return FALSE;
    sdk->runtime = runtime ? arena_take(plan->arena, path_normalize("/", runtime)) : NULL;
    const char *folder = value_for(plan->selection.gpu_sdks, kind);
    return folder ? use_folder(plan, sdk, folder, error) : use_packages(plan, sdk, error);
}

static gboolean check_kinds(const Plan *plan, const char *option, const GPtrArray *pairs,
                            GError **error)
{
    g_autoptr(GPtrArray) kinds = list_names(plan->gpus);
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    FOR_EACH (Pair, pair, pairs)
        if (*pair->name || plan->sdks->len > 1)
            g_ptr_array_add(named, pair);
    return plan_check_names(option, named, kinds, error);
}

gboolean plan_choose_sdks(Plan *plan, GError **error)
{
    plan->gpus = gpus_load_all(plan->catalog, error);
    if (!plan->gpus)
        return FALSE;
    plan->sdks = arena_list(plan->arena);
    const char *asked = plan->selection.gpu;
    g_autoptr(GPtrArray) kinds = strings_split(text_is(asked, "none") ? NULL : asked, "+");
    strings_sort(kinds);
    FOR_EACH (const char, kind, kinds)
        if (!list_find(plan->sdks, kind) && !add_sdk(plan, kind, error))
            return FALSE;
    return check_kinds(plan, "gpu-sdk", plan->selection.gpu_sdks, error) &&
           check_kinds(plan, "gpu-runtime", plan->selection.gpu_runtimes, error);
}
