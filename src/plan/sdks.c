#include "base/error.h"
#include "base/events.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "model/forms.h"
#include "model/paths.h"
#include "plan/parts.h"

#include <stdlib.h>

static const char *value_for(const GPtrArray *pairs, const char *kind)
{
    const char *own = pairs_text(pairs, kind);
    return own ? own : pairs_text(pairs, "");
}

static gboolean use_folder(Plan *plan, Sdk *sdk, const char *folder, GError **error)
{
    const Gpu *gpu = sdk->gpu;
    /* Links such as /opt/rocm move with each update; the plug-ins need this very version. */
    sdk->installed = arena_take(plan->arena, realpath(folder, NULL));
    if (!sdk->installed || !path_is_folder(sdk->installed))
        return fail(error, ERROR_INPUT,
                    "--gpu-sdk: there is no folder %s\nName the installed %s SDK%s.", folder,
                    gpu->summary,
                    gpu->offers->len ? ", or leave the option out to have it fetched" : "");
    const char *missing = gpu_missing_file(gpu, sdk->installed, gpu->expect);
    if (missing) {
        g_autofree char *headers = strings_join(gpu->include_folders, ", ");
        g_autofree char *libraries = strings_join(gpu->library_folders, ", ");
        return fail(
            error, ERROR_INPUT,
            "%s is not a %s SDK: it has no %s\nGive --gpu-sdk the SDK's top folder, with its "
            "development files. From there, headers are looked for in %s; libraries in %s.",
            folder, gpu->summary, missing, headers, libraries);
    }
    sdk->version = arena_take(plan->arena, gpu_read_version(gpu, sdk->installed, error));
    if (!sdk->runtime && text_matches(sdk->installed, form_prefix.regex))
        sdk->runtime = sdk->installed;
    return sdk->version && sdk_check_version(sdk, error);
}

static gboolean lack_packages(const Plan *plan, const Sdk *sdk, GError **error)
{
    const Gpu *gpu = sdk->gpu;
    if (plan->selection->purpose == PURPOSE_NAMES) {
        event_note("no %s packages are known for %s: a build needs it installed, as --gpu-sdk DIR",
                   gpu->summary, plan->target->distro->name);
        return TRUE;
    }
    error_set(error, ERROR_INPUT,
              "no %s packages are known for %s on %s\nName an installed SDK with --gpu-sdk DIR.",
              gpu->summary, sdk->distro ? sdk->distro->name : CONDA_CHANNEL, host_architecture());
    if (sdk->distro && gpu_default_release(gpu, (GpuTarget){CONDA_CHANNEL, host_architecture()}))
        error_advise(error, "Or add --gpu-sdk-from %s=" CONDA_CHANNEL ".", gpu->name);
    return FALSE;
}

/* A distro's own SDK is its default. Its vendor's is for a release that the vendor has. */
static gboolean use_packages(Plan *plan, Sdk *sdk, GError **error)
{
    const Selection *selection = plan->selection;
    const char *from = value_for(selection->sdk.origins, sdk->name);
    gboolean is_own = !from || text_is(from, "target") ||
                      text_is(from, plan->target->distro->name) ||
                      text_is(from, plan->target->distro->major);
    if (!is_own && selection->purpose == PURPOSE_NAMES) {
        event_note("this build takes %s from %s, so no package of %s is needed for it",
                   sdk->gpu->summary, from, plan->target->distro->name);
        return TRUE;
    }
    gboolean is_conda = text_is(from, CONDA_CHANNEL);
    if (is_own)
        sdk->distro = plan->target->distro;
    else if (!is_conda && !(sdk->distro = distro_load(plan->target->catalog, from, error)))
        return FALSE;
    GpuTarget target = {is_conda ? CONDA_CHANNEL : sdk->distro->platform, host_architecture()};
    const char *usual = gpu_default_release(sdk->gpu, target);
    sdk->spec = is_conda ? NULL : list_find(sdk->distro->sdks, sdk->name);
    if (sdk->spec && !(is_own && sdk->release && usual &&
                       gpu_offer(plan->arena, sdk->gpu, target, sdk->release, NULL))) {
        if (sdk->release && selection->purpose == PURPOSE_NAMES)
            event_note("these are %s's own %s packages; a build checks that they are %s",
                       sdk->distro->name, sdk->gpu->summary, sdk->release);
        return TRUE;
    }
    if (!usual)
        return lack_packages(plan, sdk, error);
    sdk->release = sdk->release ? sdk->release : usual;
    sdk->spec = gpu_offer(plan->arena, sdk->gpu, target, sdk->release, error);
    return sdk->spec != NULL;
}

/* For an SDK that no repository has. */
static gboolean use_usual_folder(Plan *plan, Sdk *sdk, GError **error)
{
    const char *folder = gpu_find_installed(plan->arena, sdk->gpu);
    if (folder)
        return use_folder(plan, sdk, folder, error);
    FOR_EACH (const char, place, sdk->gpu->installed)
        if (*place == '/' && path_is_folder(place))
            return use_folder(plan, sdk, place, error);
    g_autofree char *places = strings_join(sdk->gpu->installed, " or ");
    return fail(error, ERROR_INPUT,
                "%s cannot be fetched, and is not installed in %s\nName its folder with --gpu-sdk "
                "DIR.",
                sdk->gpu->summary, places);
}

static const Gpu *find_kind(const Plan *plan, const char *kind, GError **error)
{
    const Gpu *gpu = list_find(plan->target->gpus, kind);
    if (text_matches(kind, "^(none|auto)$"))
        return fail_null(error, ERROR_INPUT,
                         "--gpu: '%s' cannot be joined with '+'\nTo build for each GPU, put commas "
                         "between them.",
                         kind);
    if (!gpu) {
        g_autoptr(GPtrArray) known = list_names(plan->target->gpus);
        strings_add(known, "none", "auto", NULL);
        g_autofree char *advice = text_suggest(kind, known);
        return fail_null(error, ERROR_INPUT, "--gpu %s: this hpcpkg cannot build for that GPU\n%s",
                         kind, advice);
    }
    const Sdk *rival =
        sdks_find(plan->target->sdks, gpu->stands_in_for ? gpu->stands_in_for : kind);
    if (rival)
        return fail_null(error, ERROR_INPUT,
                         "%s and %s cannot be in one build: their libraries have the same "
                         "names\nFor a build with each, write --gpu %s,%s.",
                         rival->gpu->summary, gpu->summary, rival->name, kind);
    return gpu;
}

/* `found` is the folder in which --gpu auto came across it, or NULL. */
static gboolean add_sdk(Plan *plan, const char *kind, const char *found, GError **error)
{
    const Selection *selection = plan->selection;
    const Gpu *gpu = find_kind(plan, kind, error);
    if (!gpu)
        return FALSE;
    Sdk *sdk = arena_new0(plan->arena, Sdk);
    *sdk = (Sdk){.name = gpu->name,
                 .gpu = gpu,
                 .view = arena_printf(plan->arena, BUILD_SDKS "/%s", kind),
                 .release = pairs_text(selection->overrides.versions, kind)};
    g_ptr_array_add(plan->target->sdks, sdk);
    const char *runtime = value_for(selection->sdk.runtimes, kind);
    if ((runtime && !form_check(&form_prefix, "--gpu-runtime", runtime, error)) ||
        (sdk->release && !form_check(&form_sdk_release, "--set", sdk->release, error)))
        return FALSE;
    sdk->chosen_runtime = runtime ? arena_take(plan->arena, path_normalize("/", runtime)) : NULL;
    sdk->runtime = sdk->chosen_runtime;
    const char *folder = found ? found : value_for(selection->sdk.folders, kind);
    if (selection->purpose == PURPOSE_NAMES)
        return folder || use_packages(plan, sdk, error);
    if (!folder && (gpu->offers->len || list_find(plan->target->distro->sdks, kind)))
        return use_packages(plan, sdk, error);
    if (selection->purpose == PURPOSE_BUNDLE) {
        sdk->installed = folder ? arena_take(plan->arena, path_absolute(folder)) : NULL;
        return TRUE;
    }
    return folder ? use_folder(plan, sdk, folder, error) : use_usual_folder(plan, sdk, error);
}

static gboolean check_kinds(const Plan *plan, const char *option, const GPtrArray *pairs,
                            gboolean may_be_for_all, GError **error)
{
    g_autoptr(GPtrArray) kinds = list_names(plan->target->gpus);
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    FOR_EACH (Pair, pair, pairs)
        if (*pair->name || !may_be_for_all)
            g_ptr_array_add(named, pair);
    return plan_check_option(option, named, kinds, error);
}

/* Pairs, sorted: each kind, and its folder or NULL. */
static GPtrArray *kinds_asked_for(Plan *plan, GError **error)
{
    const char *asked = plan->selection->gpu;
    if (text_is(asked, "auto"))
        return plan_detect_gpus(plan, error);
    GPtrArray *kinds = arena_list(plan->arena);
    g_autoptr(GPtrArray) names = strings_split(text_is(asked, "none") ? NULL : asked, "+");
    strings_sort(names);
    FOR_EACH (const char, name, names)
        if (!list_find(kinds, name))
            pairs_add(plan->arena, kinds, name, NULL);
    return kinds;
}

gboolean plan_choose_sdks(Plan *plan, GError **error)
{
    const Selection *selection = plan->selection;
    plan->target->gpus = gpus_load_all(plan->target->catalog, error);
    plan->target->sdks = arena_list(plan->arena);
    const GPtrArray *kinds = plan->target->gpus ? kinds_asked_for(plan, error) : NULL;
    if (!kinds || !check_kinds(plan, "gpu-sdk", selection->sdk.folders, kinds->len <= 1, error) ||
        !check_kinds(plan, "gpu-runtime", selection->sdk.runtimes, kinds->len <= 1, error) ||
        !check_kinds(plan, "gpu-sdk-from", selection->sdk.origins, TRUE, error))
        return FALSE;
    FOR_EACH (const Pair, kind, kinds)
        if (!add_sdk(plan, kind->name, kind->text, error))
            return FALSE;
    g_autoptr(GPtrArray) names = list_names(kinds);
    plan->gpu = names->len ? arena_take(plan->arena, strings_join(names, "+")) : "none";
    return TRUE;
}

/* Of the folders that its kind may have, those that this SDK has, and those of its driver. */
static void add_run_paths(Sdk *sdk)
{
    g_autoptr(GPtrArray) seen = strings_new();
    FOR_EACH (const char, name, sdk->gpu->library_folders) {
        if (*name == '/') {
            strings_add(sdk->run_paths, name, NULL);
            continue;
        }
        g_autofree char *here = sdk->installed ? path_join(sdk->installed, name) : NULL;
        g_autofree char *real = here ? realpath(here, NULL) : NULL;
        gboolean is_own = real && !g_str_has_prefix(name, "..") && !strings_contain(seen, real);
        if (sdk->installed ? is_own : name_index == 0)
            g_ptr_array_add(sdk->run_paths, path_join(sdk->runtime, name));
        strings_add(seen, real, NULL);
    }
}

gboolean plan_bind_sdk(const Plan *plan, Sdk *sdk, GError **error)
{
    sdk->run_paths = arena_strings(plan->arena);
    if (!sdk->runtime && sdk->distro == plan->target->distro) {
        sdk->runtime = sdk->spec->runtime;
        strings_add(sdk->run_paths, sdk->runtime ? sdk->spec->lib : NULL, NULL);
        return TRUE;
    }
    if (!sdk->runtime)
        sdk->runtime = arena_take(plan->arena, gpu_usual_runtime(sdk->gpu, sdk->version, error));
    if (sdk->runtime)
        add_run_paths(sdk);
    return sdk->runtime != NULL;
}
