#include "base/digest.h"
#include "base/error.h"
#include "base/events.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "model/forms.h"
#include "model/plan_parts.h"

#define FILE_NAME_IN_URL "^[^?#]*/([^/?#]*)"

static gboolean use_folder(Plan *plan, Component *component, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) names = folder_list(folder);
    if (names->len == 0)
        return fail(error, ERROR_INPUT,
                    "%s holds no sources, or cannot be read\nGive the archive, or the folder that "
                    "it unpacks to.",
                    folder);
    g_autofree char *configured = path_join(folder, "config.status");
    if (path_exists(configured))
        return fail(error, ERROR_INPUT,
                    "%s has been configured before, and its old objects would end up in the "
                    "packages\nRun 'make distclean' there, or use the archive.",
                    folder);
    g_autoptr(Digest) digest = digest_new();
    if (!digest_add_tree(digest, folder, error))
        return FALSE;
    component->source.is_folder = TRUE;
    component->source.sha256 = arena_take(plan->arena, digest_hex(digest));
    event_note("%s is built from the folder %s, which no checksum covers", component->name, folder);
    return TRUE;
}

static gboolean use_archive(const Component *component, const char *archive, GError **error)
{
    g_autofree char *sum = file_sha256(archive, error);
    if (!sum)
        return FALSE;
    return text_is(sum, component->source.sha256) ||
           fail(error, ERROR_INPUT,
                "wrong checksum: %s is not %s %s\n  expected %s\n  found    %s\nFor another "
                "version add --set %s=VERSION. To build changed sources, unpack them and give the "
                "folder.",
                archive, component->name, component->version->name, component->source.sha256, sum,
                component->name);
}

static const char *find_in_source_dir(const Plan *plan, const Component *component)
{
    const char *folder = plan->selection.source_dir;
    if (!folder)
        return NULL;
    const char *archive = arena_take(plan->arena, path_join(folder, component->source.file_name));
    const char *unpacked =
        arena_printf(plan->arena, "%s/%s-%s", folder, component->name, component->version->name);
    if (g_file_test(archive, G_FILE_TEST_IS_REGULAR))
        return archive;
    if (path_is_folder(unpacked))
        return unpacked;
    event_note("%s holds neither %s nor a folder %s-%s", folder, component->source.file_name,
               component->name, component->version->name);
    return NULL;
}

static gboolean choose_source(Plan *plan, Component *component, GError **error)
{
    const char *url = component->version->url;
    g_autofree char *name = text_capture(url, FILE_NAME_IN_URL);
    char *decoded = g_uri_unescape_string(name, "/");
    component->source =
        (Source){.url = url,
                 .file_name = arena_take(plan->arena, decoded ? decoded : g_strdup(name)),
                 .sha256 = component->version->sha256};
    const char *given = pairs_text(plan->selection.sources, component->name);
    if (given && !g_file_test(given, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_INPUT, "--source %s: there is no %s\nGive an archive or a folder.",
                    component->name, given);
    const char *path = given ? given : find_in_source_dir(plan, component);
    if (!path)
        return TRUE;
    component->source.path = arena_take(plan->arena, path_absolute(path));
    return path_is_folder(path) ? use_folder(plan, component, path, error)
                                : use_archive(component, path, error);
}

gboolean plan_choose_sources(Plan *plan, GError **error)
{
    const char *folder = plan->selection.source_dir;
    if (folder && !path_is_folder(folder))
        return fail(error, ERROR_INPUT, "--source-dir: there is no folder %s\nCheck the path.",
                    folder);
    FOR_EACH (Component, component, plan->components)
        if (!choose_source(plan, component, error))
            return FALSE;
    return TRUE;
}

static void name_repos(Arena *arena, const GPtrArray *repos, GPtrArray *starts)
{
    FOR_EACH (const Repo, repo, repos)
        pairs_add(arena, starts, repo->name, repo->url);
}

static void name_distro_urls(Arena *arena, const Distro *distro, GPtrArray *starts)
{
    FOR_EACH (Pair, mirror, distro->mirrors)
        g_ptr_array_add(starts, mirror);
    name_repos(arena, distro->repos, starts);
    FOR_EACH (const SdkPackages, sdk, distro->sdks)
        name_repos(arena, sdk->repos, starts);
}

/* Pairs: each repository's name, and the start of the URLs that it stands for. */
static GPtrArray *named_url_starts(const Plan *plan, GError **error)
{
    Arena *arena = plan->arena;
    GPtrArray *starts = arena_list(arena);
    name_distro_urls(arena, plan->distro, starts);
    const GPtrArray *distros = distros_load_all(plan->catalog, error);
    FOR_EACH (const Distro, distro, distros)
        name_distro_urls(arena, distro, starts);
    return distros ? starts : NULL;
}

/* A component's mirror stands for its one URL: others may share the folder that it is in. */
static void add_component_mirror(Plan *plan, const Component *component, const char *mirror)
{
    const char *url = component->version->url;
    g_autofree char *name = text_capture(url, FILE_NAME_IN_URL);
    g_autofree char *mirrored = url_join(mirror, name);
    pairs_add(plan->arena, plan->mirrors, url, mirrored);
}

gboolean plan_choose_mirrors(Plan *plan, GError **error)
{
    plan->mirrors = arena_list(plan->arena);
    if (!list_item(plan->selection.mirrors, 0))
        return TRUE;
    const GPtrArray *starts = named_url_starts(plan, error);
    /* Other distros' and other stacks' names count too, so that one config file serves all. */
    g_autoptr(GPtrArray) known = catalog_names(plan->catalog, DATA_RECIPE);
    FOR_EACH (const Pair, start, starts)
        strings_add_once(known, start->name);
    if (!starts || !plan_check_names("mirror", plan->selection.mirrors, known, error))
        return FALSE;
    FOR_EACH (const Pair, mirror, plan->selection.mirrors) {
        /* Not quoted back: without its scheme, a URL's password would not be recognised. */
        if (!text_matches(mirror->text, form_url.regex))
            return fail(error, ERROR_INPUT, "--mirror %s: that is no URL\nIt must be %s.",
                        mirror->name, form_url.description);
        const Component *component = list_find(plan->components, mirror->name);
        const char *start = pairs_text(starts, mirror->name);
        if (component)
            add_component_mirror(plan, component, mirror->text);
        else if (start)
            pairs_add(plan->arena, plan->mirrors, start, mirror->text);
    }
    return TRUE;
}
