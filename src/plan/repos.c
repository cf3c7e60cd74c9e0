/* What the user says of repositories: --mirror and --allow-unsigned. */

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "model/forms.h"
#include "plan/parts.h"

/* The Repos that this build may fetch from. */
static GPtrArray *repos_in_use(const Plan *plan)
{
    GPtrArray *repos = arena_list(plan->arena);
    FOR_EACH (const Repo, repo, plan->target->distro->repos)
        list_add_once(repos, repo);
    FOR_EACH (const Sdk, sdk, plan->target->sdks) {
        FOR_EACH (const Repo, repo, sdk->distro ? sdk->distro->repos : NULL)
            list_add_once(repos, repo);
        FOR_EACH (const Repo, repo, sdk->spec ? sdk->spec->repos : NULL)
            list_add_once(repos, repo);
    }
    return repos;
}

static void name_urls(Arena *arena, const GPtrArray *mirrors, const GPtrArray *repos,
                      GPtrArray *starts)
{
    FOR_EACH (Pair, mirror, mirrors)
        g_ptr_array_add(starts, mirror);
    FOR_EACH (const Repo, repo, repos)
        pairs_add(arena, starts, repo->name, repo->url);
}

/* Pairs: each name, and the start of the URLs that it stands for. The first of a name counts. */
static GPtrArray *named_url_starts(const Plan *plan, GError **error)
{
    Arena *arena = plan->arena;
    GPtrArray *starts = arena_list(arena);
    name_urls(arena, plan->target->distro->mirrors, repos_in_use(plan), starts);
    FOR_EACH (const Gpu, gpu, plan->target->gpus)
        name_urls(arena, gpu->mirrors, NULL, starts);
    gboolean are_all_known = TRUE;
    FOR_EACH (const Pair, mirror, plan->selection->fetch.mirrors)
        are_all_known &=
            list_find(starts, mirror->name) || list_find(plan->components, mirror->name);
    if (are_all_known)
        return starts;
    const GPtrArray *distros = distros_load_all(plan->target->catalog, error);
    FOR_EACH (const Distro, distro, distros)
        name_urls(arena, distro->mirrors, distro->repos, starts);
    return distros ? starts : NULL;
}

static void add_url_mirror(Plan *plan, const char *url, const char *mirror)
{
    g_autofree char *name = text_capture(url, FILE_NAME_IN_URL);
    g_autofree char *mirrored = url_join(mirror, name);
    pairs_add(plan->arena, plan->target->mirrors, url, mirrored);
}

/* A component's mirror stands for its own URLs: others may share the folder that they are in. */
static void add_component_mirror(Plan *plan, const Component *component, const char *mirror)
{
    add_url_mirror(plan, component->version->url, mirror);
    FOR_EACH (const PinnedArchive, archive, component->version->more_archives)
        add_url_mirror(plan, archive->url, mirror);
}

gboolean plan_choose_mirrors(Plan *plan, GError **error)
{
    plan->target->mirrors = arena_list(plan->arena);
    if (!list_item(plan->selection->fetch.mirrors, 0))
        return TRUE;
    const GPtrArray *starts = named_url_starts(plan, error);
    /* Other distros' and other stacks' names count too, so that one config file serves all. */
    g_autoptr(GPtrArray) known = catalog_names(plan->target->catalog, DATA_RECIPE);
    FOR_EACH (const Gpu, gpu, plan->target->gpus)
        strings_add_once(known, gpu->name);
    FOR_EACH (const Pair, start, starts)
        strings_add_once(known, start->name);
    if (!starts || !plan_check_option("mirror", plan->selection->fetch.mirrors, known, error))
        return FALSE;
    FOR_EACH (const Pair, mirror, plan->selection->fetch.mirrors) {
        /* Not quoted back: without its scheme, a URL's password would not be recognised. */
        if (!text_matches(mirror->text, form_url.regex))
            return fail(error, ERROR_INPUT, "--mirror %s: that is not a URL\nIt must be %s.",
                        mirror->name, form_url.description);
        const Component *component = list_find(plan->components, mirror->name);
        const char *start = pairs_text(starts, mirror->name);
        FOR_EACH (const Component, alternative, component ? component->alternatives : NULL)
            add_component_mirror(plan, alternative, mirror->text);
        if (component)
            add_component_mirror(plan, component, mirror->text);
        else if (start)
            pairs_add(plan->arena, plan->target->mirrors, start, mirror->text);
    }
    return TRUE;
}

gboolean plan_allow_unsigned(Plan *plan, GError **error)
{
    const GPtrArray *repos = repos_in_use(plan);
    g_autoptr(GPtrArray) names = strings_split(plan->selection->fetch.unsigned_repos, ",");
    FOR_EACH (const char, name, names) {
        if (!list_find(repos, name) && !list_find(plan->target->gpus, name)) {
            g_autoptr(GPtrArray) known = list_names(repos);
            g_autofree char *advice = text_suggest(name, known);
            return fail(error, ERROR_INPUT, "--allow-unsigned: %s has no repository '%s'\n%s",
                        plan->target->distro->name, name, advice);
        }
        FOR_EACH (Repo, repo, repos)
            repo->skips_signatures |= text_is(repo->name, name);
    }
    return TRUE;
}
