#include "diff/side.h"

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "model/lock_file.h"
#include "model/report_file.h"
#include "model/stack.h"
#include "pack/contents.h"

#include <string.h>

static Json *own(Arena *arena, Json *document)
{
    return document ? arena_own(arena, document, json_release) : NULL;
}

static Json *read_json(Arena *arena, const char *path, const char *what, GError **error)
{
    g_autofree char *text = path ? file_read(path, NULL, error) : NULL;
    Json *document = text ? own(arena, json_parse(text, what, error)) : NULL;
    if (text && !document)
        error_advise(error, "Run that build again.");
    return document;
}

static Json *read_contents(Arena *arena, const char *path, const char *what, GError **error)
{
    Json *contents = read_json(arena, path, what, error);
    if (json_object_get_int64(json_get(contents, "format")) > CONTENTS_FORMAT)
        return fail_null(error, ERROR_INPUT,
                         "%s was written by a newer hpcpkg\nUse the newer hpcpkg.", what);
    if (contents && !json_object_is_type(json_get(contents, "components"), json_type_object))
        return fail_null(error, ERROR_INPUT,
                         "%s is damaged: it has no components\nRun that build again.", what);
    return contents;
}

static void add_options(Arena *arena, const Lock *lock, Json *contents)
{
    Json *options = json_add_object(contents, "options");
    json_set(options, "distro", lock->distro);
    json_set(options, "arch", lock->arch);
    json_set(options, "flavour", lock->flavour);
    json_set(options, "root", lock->root.kind);
    json_set(options, "prefix", lock->prefix);
    json_set(options, "network", lock->network);
    json_set(options, "gpu-arch", lock->gpu_architectures);
    json_set(options, "cpu-target", lock->cpu_target);
    json_set(options, "compiler", lock->compiler_option);
    json_set(options, "no-fortran", lock->omits_fortran ? "true" : NULL);
    json_set(options, "debuginfo", lock->has_debuginfo ? "true" : NULL);
    if (lock->features->len)
        json_set(options, "with", arena_take(arena, strings_join(lock->features, ",")));
    Json *flags = json_add_object(contents, "compiler-flags");
    FOR_EACH (const Pair, pair, lock->compiler_flags)
        json_set(flags, pair->name, pair->text);
    Json *variables = json_add_object(contents, "module-env");
    FOR_EACH (const Pair, pair, lock->module_variables)
        json_set(variables, pair->name, pair->text);
}

static void add_lock(Arena *arena, const Lock *lock, Json *contents)
{
    add_options(arena, lock, contents);
    Json *sdks = json_add_object(contents, "sdks");
    FOR_EACH (const LockedSdk, sdk, lock->sdks)
        json_set(sdks, sdk->name, sdk->version);
    Json *root = json_add_object(contents, "root");
    /* Two roots may have two versions of a package. */
    FOR_EACH (const LockedPackage, package, lock->root.packages) {
        const char *other = json_get_text(root, package->name);
        json_set(root, package->name,
                 other ? arena_printf(arena, "%s, %s", other, package->version) : package->version);
    }
}

static gboolean read_result(Arena *arena, Side *side, GError **error)
{
    const Report *report = report_read(arena, side->folder, error);
    if (!report)
        return FALSE;
    const ReportPackage *stack = list_find(report->packages, report->use.package);
    PublishedBuild *build = arena_new0(arena, PublishedBuild);
    build->name = report->name;
    build->distro = report->distro;
    build->arch = report->arch;
    build->stack = stack_part_name(arena, report->stack, report->named);
    build->flavour = report->flavour;
    build->mpi = report->mpi;
    build->release = arena_take(arena, text_capture(stack->release, "^([^.]*)"));
    side->build = build;
    g_autofree char *contents = path_join(side->folder, CONTENTS_FILE);
    g_autofree char *report_path = path_join(side->folder, REPORT_FILE);
    if (path_exists(contents)) {
        side->contents = read_contents(arena, contents, contents, error);
    } else {
        Json *document = read_json(arena, report_path, report_path, error);
        side->contents = document ? own(arena, contents_from_report(document)) : NULL;
    }
    g_autofree char *lock_path = path_join(side->folder, LOCK_FILE);
    const Lock *lock = side->contents ? lock_read(arena, lock_path, error) : NULL;
    if (lock)
        add_lock(arena, lock, side->contents);
    return lock != NULL;
}

static const StoredFile *find_record(const PublishedBuild *build, const char *name)
{
    FOR_EACH (const StoredFile, file, build->records)
        if (g_str_has_suffix(file->path, name))
            return file;
    return NULL;
}

static const char *fetch_record(const Side *side, const char *name, GError **error)
{
    const StoredFile *file = find_record(side->build, name);
    return file ? publication_fetch(side->publication, file, error)
                : fail_null(error, ERROR_INPUT,
                            "%s has no %s for %s\nPublish that build again with --repair.",
                            side->publication->store->location, name, side->build->name);
}

static void add_patch_names(Json *sbom, Json *components)
{
    FOR_EACH_JSON (element, json_get(sbom, "packages")) {
        const char *name = json_get_text(element, "name");
        const char *info = json_get_text(element, "sourceInfo");
        Json *item = name && info ? json_get(components, name) : NULL;
        g_autofree char *list = item ? text_capture(info, "^Patched with (.*)\\.$") : NULL;
        g_auto(GStrv) patches = g_strsplit(list ? list : "", ", ", -1);
        for (char **patch = patches; *patch; patch++)
            contents_add_patch(item, *patch, "");
    }
}

/* For a release that was published without contents.json. */
static Json *contents_from_ledger(Arena *arena, const Side *side, const Lock *lock, GError **error)
{
    Json *sbom = read_json(arena, fetch_record(side, SBOM_FILE, error), SBOM_FILE, error);
    if (!sbom)
        return NULL;
    Json *contents = own(arena, json_object_new_object());
    Json *components = json_add_object(contents, "components");
    FOR_EACH (const LockedSource, source, lock->sources) {
        Json *item = json_add_object(components, source->name);
        json_set(item, "version", source->version);
        json_set(item, "source", source->sha256 ? source->sha256 : source->folder_hash);
        json_add_object(item, "patches");
    }
    add_patch_names(sbom, components);
    FOR_EACH (const char, path, side->build->packages) {
        const PublishedPackage *package = ledger_package(side->publication->ledger, path);
        Json *item = contents_item_for(contents, package->name, package->component,
                                       package->version, package->release);
        if (!package->component)
            continue;
        Json *packages = json_get(item, "packages");
        json_set(packages ? packages : json_add_object(item, "packages"), package->name,
                 package->content);
        const char *prefix =
            strstr(package->built_with ? package->built_with : "", BUILT_WITH_PREFIX);
        json_set(item, "prefix", prefix ? prefix + strlen(BUILT_WITH_PREFIX) : NULL);
    }
    return contents;
}

static gboolean fits_pattern(const PublishedBuild *build, const char *pattern)
{
    g_auto(GStrv) sides = g_strsplit(pattern, "@", 2);
    if (!sides[0])
        return TRUE;
    g_autofree char *path = g_strjoin("/", build->distro, build->arch, build->name, NULL);
    g_autofree char *without_arch = g_strjoin("/", build->distro, build->name, NULL);
    return g_strv_contains((const char *[]){"", build->name, without_arch, path, NULL}, sides[0]) &&
           (!sides[1] || text_is(sides[1], build->release));
}

static gboolean names_build(const Side *side)
{
    return *side->pattern && *side->pattern != '@';
}

typedef enum { LIKE_NOT, LIKE_IN_TARGET, LIKE_IN_STACK, LIKE_IN_NAME } Likeness;

static Likeness likeness(const PublishedBuild *build, const PublishedBuild *other)
{
    if (!other || !text_is(build->distro, other->distro) || !text_is(build->arch, other->arch))
        return LIKE_NOT;
    if (text_is(build->name, other->name))
        return LIKE_IN_NAME;
    return text_is(build->stack, other->stack) && text_is(build->flavour, other->flavour) &&
                   text_is(build->mpi, other->mpi)
               ? LIKE_IN_STACK
               : LIKE_IN_TARGET;
}

/* Those that fit the pattern and are most like `other`, which may be NULL. A new version of a stack
 * is so compared with an earlier one. */
static GPtrArray *find_candidates(Arena *arena, const Side *side, const PublishedBuild *other)
{
    Likeness best = !other || names_build(side) ? LIKE_NOT
                    : *side->pattern            ? LIKE_IN_NAME
                                                : LIKE_IN_STACK;
    GPtrArray *found = arena_list(arena);
    FOR_EACH (PublishedBuild, build, side->publication->ledger->builds) {
        Likeness like = likeness(build, other);
        if (like < best || !fits_pattern(build, side->pattern))
            continue;
        if (like > best)
            g_ptr_array_set_size(found, 0);
        best = like;
        g_ptr_array_add(found, build);
    }
    return found;
}

static gboolean choose_build(Arena *arena, Side *side, const PublishedBuild *other, GError **error)
{
    const char *location = side->publication->store->location;
    const GPtrArray *found = find_candidates(arena, side, other);
    const PublishedBuild *newest = list_item(found, 0);
    if (!newest)
        return fail(error, ERROR_INPUT,
                    "%s has no build %s%s\nName one of those that 'hpcpkg repo list --repo %s' "
                    "shows.",
                    location,
                    other && !names_build(side)
                        ? arena_printf(arena, "%s/%s/%s", other->distro, other->arch, other->name)
                        : "",
                    side->pattern, location);
    FOR_EACH (const PublishedBuild, build, found) {
        if (likeness(build, newest) < (other ? LIKE_IN_STACK : LIKE_IN_NAME))
            return fail(error, ERROR_INPUT,
                        "%s has several builds that could be meant\nWith --repo %s, name one in "
                        "full, such as %s or %s.",
                        location, location, arena_take(arena, build_id(newest)),
                        arena_take(arena, build_id(build)));
        int order = version_compare(build->version, newest->version);
        if ((order ? order : version_compare(build->release, newest->release)) > 0)
            newest = build;
    }
    side->build = newest;
    return TRUE;
}

static gboolean read_side(Arena *arena, Side *side, const PublishedBuild *other, GError **error)
{
    if (side->folder)
        return read_result(arena, side, error);
    const char *path =
        choose_build(arena, side, other, error) ? fetch_record(side, LOCK_FILE, error) : NULL;
    const Lock *lock = path ? lock_read(arena, path, error) : NULL;
    if (!lock)
        return FALSE;
    const StoredFile *file = find_record(side->build, CONTENTS_FILE);
    side->contents =
        file ? read_contents(arena, fetch_record(side, CONTENTS_FILE, error), file->path, error)
             : contents_from_ledger(arena, side, lock, error);
    if (side->contents)
        add_lock(arena, lock, side->contents);
    return side->contents != NULL;
}

gboolean sides_read(Arena *arena, Side *from, Side *to, GError **error)
{
    gboolean to_leads = !from->folder && (to->folder || !names_build(from));
    Side *first = to_leads ? to : from;
    return read_side(arena, first, NULL, error) &&
           read_side(arena, to_leads ? from : to, first->build, error);
}
