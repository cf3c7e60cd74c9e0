#include "base/digest.h"
#include "base/error.h"
#include "base/events.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "plan/checkout.h"
#include "plan/parts.h"

/* No list can name all that was generated there, for another host. */
static gboolean check_is_not_configured(const Component *component, const char *folder,
                                        GError **error)
{
    FOR_EACH (const char, name, component->target->defaults->leftovers.configured) {
        g_autofree char *mark = path_join(folder, name);
        if (path_exists(mark))
            return fail(error, ERROR_INPUT,
                        "%s has been configured before (it has %s), and its old objects would end "
                        "up in the packages\nRun 'make distclean' or 'git clean -dx' there, or use "
                        "the archive.",
                        folder, name);
    }
    return TRUE;
}

static gboolean check_folder(const Component *component, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) names = folder_list(folder);
    if (names->len == 0)
        return fail(error, ERROR_INPUT,
                    "%s contains no sources, or cannot be read\nGive the archive, or the folder "
                    "that it unpacks to.",
                    folder);
    g_autofree char *subfolder = path_join(folder, component->recipe->build.subfolder);
    return component->recipe->build.system->is_prebuilt ||
           (check_is_not_configured(component, folder, error) &&
            check_is_not_configured(component, subfolder, error));
}

static gboolean use_archive(const Component *component, const Source *source, GError **error)
{
    const char *archive = source->path;
    g_autofree char *sum = file_sha256(archive, error);
    if (!sum)
        return FALSE;
    return text_is(sum, source->sha256) ||
           fail(error, ERROR_INPUT,
                "wrong checksum: %s is not %s %s\n  expected %s\n  found    %s\nFor another "
                "version add --set %s=VERSION. To build changed sources, unpack them and give the "
                "folder.",
                archive, component->name, component->version->name, source->sha256, sum,
                component->name);
}

static const char *find_in_source_dir(const Plan *plan, const Component *component)
{
    const char *folder = plan->selection->overrides.source_dir;
    if (!folder || component->version->folder)
        return component->version->folder;
    const char *archive = arena_take(plan->arena, path_join(folder, component->source.file_name));
    const char *unpacked =
        arena_printf(plan->arena, "%s/%s-%s", folder, component->name, component->version->name);
    if (g_file_test(archive, G_FILE_TEST_IS_REGULAR))
        return archive;
    return path_is_folder(unpacked) ? unpacked : NULL;
}

void plan_note_source(const Plan *plan, const Component *component)
{
    const Source *source = &component->source;
    if (source->is_folder && source->path != component->version->folder)
        event_note("%s is built from the folder %s, which no checksum covers", component->name,
                   source->path);
    else if (plan->selection->overrides.source_dir && !source->path)
        event_note("%s holds neither %s nor a folder %s-%s", plan->selection->overrides.source_dir,
                   source->file_name, component->name, component->version->name);
}

static gboolean ask_for_checksum(const Component *component, GError **error)
{
    g_autoptr(GPtrArray) known = list_names(component->recipe->versions);
    g_autofree char *names = strings_join(known, ", ");
    return fail(error, ERROR_INPUT,
                "no checksum is known for %s %s\nGive that of %s with --sha256 %s=SUM.\nKnown: %s.",
                component->name, component->version->name, component->source.url, component->name,
                *names ? names : "none");
}

static Source remote_source(Arena *arena, const char *url, const char *sha256)
{
    g_autofree char *name = text_capture(url, FILE_NAME_IN_URL);
    char *decoded = g_uri_unescape_string(name, "/");
    return (Source){.url = url,
                    .file_name = arena_take(arena, decoded ? decoded : g_strdup(name)),
                    .sha256 = sha256};
}

/* The user's own copy of one is in --source-dir, or beside that of the first archive. */
static gboolean add_more_archives(const Plan *plan, Component *component, GError **error)
{
    Source *first = &component->source;
    g_autofree char *beside = first->path ? g_path_get_dirname(first->path) : NULL;
    g_autoptr(GPtrArray) folders = strings_new();
    strings_add(folders, beside, NULL);
    strings_add(folders, plan->selection->overrides.source_dir, NULL);
    first->more = arena_list(plan->arena);
    FOR_EACH (const PinnedArchive, archive,
              first->is_folder ? NULL : component->version->more_archives) {
        Source *source = arena_new0(plan->arena, Source);
        *source = remote_source(plan->arena, archive->url, archive->sha256);
        source->into = archive->into;
        g_ptr_array_add(first->more, source);
        FOR_EACH (const char, folder, folders) {
            g_autofree char *path = path_join(folder, source->file_name);
            if (!source->path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
                source->path = arena_take(plan->arena, path_absolute(path));
        }
        if (source->path && !use_archive(component, source, error))
            return FALSE;
    }
    return TRUE;
}

GPtrArray *source_archives(const Source *source)
{
    GPtrArray *archives = g_ptr_array_new();
    g_ptr_array_add(archives, (gpointer)source);
    FOR_EACH (Source, more, source->more)
        g_ptr_array_add(archives, more);
    return archives;
}

void source_describe_more(const Source *source, Json *item)
{
    Json *list = list_item(source->more, 0) ? json_add_array(item, "more-archives") : NULL;
    FOR_EACH (const Source, more, source->more) {
        Json *archive = json_append_object(list);
        g_autofree char *url = text_redact(more->url);
        json_set(archive, "url", url);
        json_set(archive, "sha256", more->sha256);
    }
}

static gboolean choose_source(Plan *plan, Component *component, GError **error)
{
    component->source =
        remote_source(plan->arena, component->version->url, component->version->sha256);
    const char *given = pairs_text(plan->selection->overrides.sources, component->name);
    if (given && !g_file_test(given, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_INPUT, "--source %s: there is no %s\nGive an archive or a folder.",
                    component->name, given);
    const char *path = given ? given : find_in_source_dir(plan, component);
    if (!component->source.sha256 && !(path && path_is_folder(path)))
        return ask_for_checksum(component, error);
    if (!path)
        return TRUE;
    component->source.path =
        path == component->version->folder ? path : arena_take(plan->arena, path_absolute(path));
    Source *source = &component->source;
    source->is_folder = path_is_folder(path);
    gboolean is_usable = source->is_folder ? check_folder(component, path, error)
                                           : use_archive(component, source, error);
    const GPtrArray *fragments = is_usable ? plan_fragments(plan, component, TRUE, error) : NULL;
    if (!fragments || !checkout_inspect(component, fragments, error))
        return FALSE;
    if (source->is_folder)
        source->sha256 = arena_take(plan->arena, checkout_hash(source, path, error));
    return source->sha256 != NULL;
}

gboolean plan_choose_sources(Plan *plan, GError **error)
{
    const char *folder = plan->selection->overrides.source_dir;
    if (folder && !path_is_folder(folder))
        return fail(error, ERROR_INPUT, "--source-dir: there is no folder %s\nCheck the path.",
                    folder);
    const GPtrArray *candidates = components_with_alternatives(plan->arena, plan->components);
    FOR_EACH (Component, component, candidates)
        if (!choose_source(plan, component, error) || !add_more_archives(plan, component, error))
            return FALSE;
    FOR_EACH (const Component, component, plan->components)
        if (!component->alternatives)
            plan_note_source(plan, component);
    return TRUE;
}
