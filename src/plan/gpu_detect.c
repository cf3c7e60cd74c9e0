/* --gpu auto */

#include "base/error.h"
#include "base/events.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "plan/parts.h"

static const char *find_sdk(const Plan *plan, const Gpu *gpu)
{
    const GPtrArray *given = plan->selection->sdk.folders;
    if (!list_item(given, 0))
        return gpu_find_installed(plan->arena, gpu);
    const char *named = pairs_text(given, gpu->name);
    const char *unnamed = pairs_text(given, "");
    return named ? named : unnamed && !gpu_missing_file(gpu, unnamed, gpu->expect) ? unnamed : NULL;
}

/* A derivative has all the files of what it derives from. */
static void drop_originals(const Plan *plan, GPtrArray *found)
{
    FOR_EACH (const Gpu, gpu, plan->target->gpus)
        if (gpu->stands_in_for && list_find(found, gpu->name))
            g_ptr_array_remove(found, list_find(found, gpu->stands_in_for));
}

static void find_devices(const Plan *plan, GPtrArray *found)
{
    FOR_EACH (const Gpu, gpu, plan->target->gpus) {
        if (gpu->device && path_exists(gpu->device)) {
            event_note("--gpu auto found %s, but no SDK: %s is fetched", gpu->device, gpu->summary);
            pairs_add(plan->arena, found, gpu->name, NULL);
        }
    }
}

GPtrArray *plan_detect_gpus(const Plan *plan, GError **error)
{
    GPtrArray *found = arena_list(plan->arena);
    g_autoptr(GPtrArray) searched = strings_new();
    FOR_EACH (const Gpu, gpu, plan->target->gpus) {
        const char *folder = find_sdk(plan, gpu);
        if (folder)
            pairs_add(plan->arena, found, gpu->name, folder);
        strings_merge(searched, gpu->installed);
    }
    drop_originals(plan, found);
    FOR_EACH (const Pair, sdk, found) {
        const Gpu *gpu = list_find(plan->target->gpus, sdk->name);
        event_note("--gpu auto found %s in %s", gpu->summary, sdk->text);
    }
    const Pair *given = list_item(plan->selection->sdk.folders, 0);
    if (found->len == 0 && given)
        return fail_null(error, ERROR_INPUT,
                         "--gpu auto: %s contains no complete SDK of a known kind\nName the kind "
                         "with --gpu to see what is missing.",
                         given->text);
    if (found->len == 0)
        find_devices(plan, found);
    g_autofree char *places = strings_join(searched, ", ");
    if (found->len == 0)
        event_note("--gpu auto found no GPU, and no complete SDK in %s: this build is for no GPU",
                   places);
    return found;
}
