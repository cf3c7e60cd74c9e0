#include "draft/draft.h"

#include "base/digest.h"
#include "base/events.h"
#include "base/list.h"
#include "base/output.h"
#include "base/shipped.h"
#include "base/text.h"
#include "cache/cache.h"
#include "draft/guess.h"
#include "fetch/unpack.h"
#include "model/forms.h"

#include <string.h>

/* 1.14.4-3, 1_84_0, 2024-01-15, or one number that is not the end of another. */
#define NUMBERS                                                                                    \
    "[0-9]+(?:(?:\\.[0-9]+)+(?:-[0-9]+)?|(?:_[0-9]+)+|(?:-[0-9]+)+)|(?<![0-9][-_])[0-9]+"
#define VERSION_IN_NAME                                                                            \
    "(?i)(?:^|[-_/])v?((?:" NUMBERS ")(?:-?(?:rc|alpha|beta|[a-z])[0-9]*)?)"                       \
    "(?:\\+(?:dfsg|ds|repack)[0-9.]*?)?(?:\\.orig)?(?:\\.tar(?:\\.\\w+)?|\\.t[gbx]z2?|\\.zip|/+)?" \
    "(?:[?#].*)?$"

static gboolean is_url(const char *source)
{
    return strstr(source, "://") != NULL;
}

static char *version_in_name(const char *source)
{
    g_autofree char *name = is_url(source) ? g_strdup(source) : path_absolute(source);
    char *version = text_capture(name, VERSION_IN_NAME);
    return version ? g_strdelimit(version, "_", '.') : NULL;
}

/* All that a folder holds counts as its sources, so they would change with each build. */
static void note_if_inside(const char *sources, const char *recipes)
{
    g_autofree char *here = path_absolute(".");
    g_autofree char *to = path_absolute(recipes);
    if (path_below(here, sources) || path_below(to, sources))
        event_note("every file in %s counts as a source: keep the recipes and --out outside it, or "
                   "every build compiles it again",
                   sources);
}

/* Sets the recipe's words on its source, and gives the folder that holds it unpacked. */
static char *bring(const DraftRequest *request, const char *scratch, Json *values, GError **error)
{
    const char *source = request->source;
    gboolean is_remote = is_url(source);
    g_autofree char *absolute = is_remote ? path_join(scratch, "archive") : path_absolute(source);
    if (!is_remote && path_is_folder(source)) {
        note_if_inside(absolute, request->folder);
        json_set(values, "source-folder", absolute);
        return g_steal_pointer(&absolute);
    }
    /* Not quoted back: without a known scheme, its password would not be recognised. */
    if (is_remote ? !text_matches(source, form_url.regex) : !path_exists(source))
        return fail_null(error, ERROR_INPUT, "%s\nGive an archive, a folder, or %s.",
                         is_remote ? "that URL cannot be fetched" : "there is no such file",
                         form_url.description);
    Download download = {.url = source,
                         .unreachable = ERROR_SOURCE_UNREACHABLE,
                         .advice = "Check the URL, or give a copy of the archive."};
    if (is_remote && !fetch_fresh(request->fetcher, &download, absolute, error))
        return NULL;
    g_autofree char *url =
        is_remote ? url_without_login(source) : g_filename_to_uri(absolute, NULL, NULL);
    g_autofree char *sum = file_sha256(absolute, error);
    g_autofree char *tree = path_join(scratch, "tree");
    json_set(values, "url", url);
    json_set(values, "sha256", sum);
    return sum && unpack_source(absolute, source, tree, error) ? g_steal_pointer(&tree) : NULL;
}

static gboolean describe(const DraftRequest *request, const Guess *guess, Json *values,
                         GError **error)
{
    if (!guess->system)
        return fail(
            error, ERROR_INPUT,
            "%s has no configure, CMakeLists.txt or Makefile in its top folder, and is no Meson "
            "or Python project\nWrite its recipe by hand, as %s shows.",
            request->source, shipped_manual("recipes.md"));
    json_set(values, "system", guess->system);
    json_set(values, "license", guess->license);
    json_set_strings(values, "needs", guess->needs);
    json_set_strings(values, "uses", guess->uses);
    json_set_strings(values, "prepare", guess->prepare);
    json_set_flag(values, "is-prepared", list_item(guess->prepare, 0) != NULL);
    json_set_flag(values, "has-conditions", guess->conditional->len > 0);
    Json *conditions = json_add_array(values, "conditions");
    FOR_EACH (const Pair, pair, guess->conditional) {
        Json *item = json_append_object(conditions);
        json_set(item, "condition", pair->name);
        json_set_strings(item, "needs", pair->values);
    }
    const Stack *base =
        guess->uses->len ? stack_load(request->catalog, request->base, error) : NULL;
    json_set(values, "extends",
             base ? (strchr(request->base, '/')
                         ? arena_take(request->catalog->arena, path_absolute(request->base))
                         : request->base)
                  : NULL);
    return base || guess->uses->len == 0;
}

static gboolean check_is_new(const char *path, GError **error)
{
    return !path_exists(path) ||
           fail(error, ERROR_INPUT,
                "%s exists already\nEdit it, remove it, or choose another name.", path);
}

static gboolean write_new(const char *path, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return output_make_folder(folder, error) && file_write(path, text, error) &&
           output_restrict(path, error);
}

Json *draft_recipe(const DraftRequest *request, GError **error)
{
    const Catalog *catalog = request->catalog;
    g_autofree char *recipe = g_strconcat(request->folder, "/", request->name, ".yaml", NULL);
    g_autofree char *stack = g_strconcat(request->folder, "/stacks/", request->name, ".yaml", NULL);
    g_autofree char *version =
        request->version ? g_strdup(request->version) : version_in_name(request->source);
    if (!form_check(&form_name, "the name", request->name, error) || !check_is_new(recipe, error) ||
        !check_is_new(stack, error) ||
        (version && !form_check(&form_version, "--set", version, error)))
        return NULL;
    g_autoptr(Json) values = json_object_new_object();
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *month = g_date_time_format(now, "%Y.%m");
    json_set(values, "name", request->name);
    json_set(values, "version", version);
    json_set(values, "month", month);
    json_set(values, "recipe", recipe);
    json_set(values, "stack", stack);
    g_autoptr(Scratch) scratch = cache_scratch(request->fetcher->cache, error);
    g_autofree char *tree = scratch ? bring(request, scratch, values, error) : NULL;
    const Guess *guess = tree ? guess_recipe(catalog, tree, error) : NULL;
    if (!guess || !describe(request, guess, values, error))
        return NULL;
    if (!version)
        return fail_null(error, ERROR_INPUT,
                         "the name of %s contains no version\nAdd --set %s=VERSION.",
                         request->source, request->name);
    const char *recipe_text = catalog_render(catalog, "recipe.yaml", values, escape_yaml, error);
    const char *stack_text =
        recipe_text ? catalog_render(catalog, "stack.yaml", values, escape_yaml, error) : NULL;
    return stack_text && write_new(recipe, recipe_text, error) &&
                   write_new(stack, stack_text, error)
               ? g_steal_pointer(&values)
               : NULL;
}
