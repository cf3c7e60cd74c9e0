#include "model/recipe_version.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "model/conda_url.h"
#include "model/condition.h"
#include "model/distro.h"

static gboolean settle_conda(Arena *arena, RecipeVersion *version, const char *url, GError **error)
{
    if (!url_is_conda(url))
        return TRUE;
    const char *where = version->fragment.where;
    const CondaUrl *package = conda_url_parse(arena, url);
    if (!package)
        return fail(error, ERROR_INPUT,
                    "%s: %s names no package of conda-forge\nWrite it like "
                    "conda://conda-forge/linux-64/NAME-VERSION-BUILD.conda.",
                    where, url);
    if (!version->recipe->build.system->is_prebuilt)
        return fail(error, ERROR_INPUT,
                    "%s: %s holds binaries, and no source\nAdd there: build: {system: binary}",
                    where, package->file_name);
    const char *architecture = conda_url_architecture(package);
    if (architecture && !text_is(architecture, host_architecture()))
        version->fragment.refuse = arena_printf(
            arena,
            "%s is for %s, and this host is %s. Choose another version with --set %s=VERSION.",
            package->file_name, architecture, host_architecture(), version->recipe->name);
    return TRUE;
}

gboolean version_settle_source(Arena *arena, RecipeVersion *version, GError **error)
{
    const char *where = version->fragment.where;
    if (version->folder && (version->url || version->sha256 || version->more_archives->len))
        return fail(error, ERROR_INPUT, "%s: 'folder' stands in place of %s\nTake it or them out.",
                    where, version->more_archives->len ? "all archives" : "'url' and 'sha256'");
    if (version->folder) {
        version->folder = arena_take(arena, yaml_path_beside(where, version->folder));
        version->url = arena_take(arena, g_filename_to_uri(version->folder, NULL, NULL));
        return TRUE;
    }
    if (!version->url || !version->sha256)
        return fail(error, ERROR_INPUT, "%s: '%s' is missing\nAdd it there.", where,
                    version->url ? "sha256" : "url");
    version->sha256 = arena_take(arena, sha256_normalize(version->sha256));
    FOR_EACH (PinnedArchive, archive, version->more_archives) {
        archive->sha256 = arena_take(arena, sha256_normalize(archive->sha256));
        if (!settle_conda(arena, version, archive->url, error))
            return FALSE;
    }
    return settle_conda(arena, version, version->url, error);
}

Recipe *version_vary_recipe(Arena *arena, const Recipe *recipe, const RecipeVersion *version)
{
    Recipe *varied = arena_new0(arena, Recipe);
    *varied = *recipe;
    if (version->license) {
        varied->license = version->license;
        varied->redistribution = NULL;
    }
    if (version->redistribution)
        varied->redistribution = version->redistribution;
    if (version->build.system_name)
        varied->build = version->build;
    /* A build system adds to these. */
    varied->module.prepend = arena_list(arena);
    FOR_EACH (Pair, variable, recipe->module.prepend)
        g_ptr_array_add(varied->module.prepend, variable);
    return varied;
}

static void drop_compiling(Arena *arena, Fragment *fragment)
{
    fragment->written_flags = NULL;
    fragment->flags = fragment->drop_flags = fragment->part_flags = fragment->omit_parts =
        fragment->patches = fragment->prepare = fragment->build_uses = fragment->build_needs =
            fragment->env = fragment->passes = fragment->beside = arena_list(arena);
}

void recipe_drop_compiling(Arena *arena, Recipe *recipe)
{
    recipe->parts = recipe->embedded = recipe->license_files = arena_list(arena);
    drop_compiling(arena, &recipe->fragment);
    const GPtrArray *written = recipe->when;
    recipe->when = arena_list(arena);
    FOR_EACH (const When, when, written) {
        When *copy = arena_new0(arena, When);
        *copy = *when;
        if (!condition_asks_for(when->name, "prebuilt"))
            drop_compiling(arena, &copy->fragment);
        g_ptr_array_add(recipe->when, copy);
    }
}
