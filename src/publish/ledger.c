#include "publish/ledger.h"

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "model/disabled_repo.h"

#include <string.h>

/* The ledger's JSON is followed by its signature: one file can be replaced atomically. */
#define SIGNATURE_START "\n-----BEGIN PGP SIGNATURE-----"

enum { LEDGER_FORMAT = 1 };

/* clang-format off */
static const Schema file_schema = {SCHEMA(StoredFile,
    FIELD(StoredFile, "path", TEXT, path, .required = TRUE),
    FIELD(StoredFile, "sha256", TEXT, sha256, .required = TRUE),
    FIELD(StoredFile, "size", NUMBER, size, .required = TRUE))};

static const Schema package_schema = {SCHEMA(PublishedPackage,
    FIELD(PublishedPackage, NULL, INLINE, file, .schema = &file_schema),
    FIELD(PublishedPackage, "name", TEXT, name, .required = TRUE),
    FIELD(PublishedPackage, "version", TEXT, version, .required = TRUE),
    FIELD(PublishedPackage, "release", TEXT, release, .required = TRUE),
    FIELD(PublishedPackage, "component", TEXT, component),
    FIELD(PublishedPackage, "content", TEXT, content, .required = TRUE),
    FIELD(PublishedPackage, "basis", TEXT, built_with),
    FIELD(PublishedPackage, "arch", TEXT, arch, .required = TRUE),
    FIELD(PublishedPackage, "signed-at", NUMBER, signed_at))};

static const Schema module_schema = {SCHEMA(PublishedModule,
    FIELD(PublishedModule, "module", TEXT, module, .required = TRUE),
    FIELD(PublishedModule, "summary", TEXT, summary))};

static const Schema build_schema = {SCHEMA(PublishedBuild,
    FIELD(PublishedBuild, "name", TEXT, name, .required = TRUE),
    FIELD(PublishedBuild, "distro", TEXT, distro, .required = TRUE),
    FIELD(PublishedBuild, "arch", TEXT, arch, .required = TRUE),
    FIELD(PublishedBuild, "release", TEXT, release, .required = TRUE),
    FIELD(PublishedBuild, "stack", TEXT, stack, .required = TRUE),
    FIELD(PublishedBuild, "flavour", TEXT, flavour, .required = TRUE),
    FIELD(PublishedBuild, "version", TEXT, version, .required = TRUE),
    FIELD(PublishedBuild, "mpi", TEXT, mpi),
    FIELD(PublishedBuild, "summary", TEXT, summary),
    FIELD(PublishedBuild, "format", TEXT, format, .required = TRUE),
    FIELD(PublishedBuild, "installer", TEXT, installer, .required = TRUE),
    FIELD(PublishedBuild, "package", TEXT, package, .required = TRUE),
    FIELD(PublishedBuild, "module", TEXT, module, .required = TRUE),
    FIELD(PublishedBuild, "script", TEXT, script, .required = TRUE),
    FIELD(PublishedBuild, "time", NUMBER, time, .required = TRUE),
    FIELD(PublishedBuild, "disabled-repos", LIST, disabled_repos, .schema = &needed_repo_schema),
    FIELD(PublishedBuild, "modules", LIST, modules, .schema = &module_schema),
    FIELD(PublishedBuild, "packages", STRINGS, packages, .required = TRUE),
    FIELD(PublishedBuild, "records", LIST, records, .schema = &file_schema))};

static const Schema index_schema = {SCHEMA(PublishedIndex,
    FIELD(PublishedIndex, "folder", TEXT, folder, .required = TRUE),
    FIELD(PublishedIndex, "format", TEXT, format, .required = TRUE),
    FIELD(PublishedIndex, "stamp", TEXT, stamp, .required = TRUE),
    FIELD(PublishedIndex, "snapshot", NUMBER, snapshot, .required = TRUE),
    FIELD(PublishedIndex, "architectures", STRINGS, architectures),
    FIELD(PublishedIndex, "files", LIST, files, .required = TRUE, .schema = &file_schema),
    FIELD(PublishedIndex, "entries", STRINGS, entries, .required = TRUE))};

static const Schema retired_schema = {SCHEMA(RetiredFile,
    FIELD(RetiredFile, "path", TEXT, path, .required = TRUE),
    FIELD(RetiredFile, "since", NUMBER, since, .required = TRUE))};

static const Schema page_schema = {SCHEMA(PublishedPage,
    FIELD(PublishedPage, "path", TEXT, path, .required = TRUE),
    FIELD(PublishedPage, "sha256", TEXT, sha256, .required = TRUE),
    FIELD(PublishedPage, "earlier", TEXT, earlier))};

static const Schema ledger_schema = {SCHEMA(Ledger,
    FIELD(Ledger, "format", NUMBER, format, .required = TRUE),
    FIELD(Ledger, "time", NUMBER, time, .required = TRUE),
    FIELD(Ledger, "key", TEXT, key),
    FIELD(Ledger, "signing-key", TEXT, signing_key),
    FIELD(Ledger, "base-url", TEXT, base_url),
    FIELD(Ledger, "builds", LIST, builds, .required = TRUE, .schema = &build_schema),
    FIELD(Ledger, "packages", LIST, packages, .required = TRUE, .schema = &package_schema),
    FIELD(Ledger, "indexes", LIST, indexes, .required = TRUE, .schema = &index_schema),
    FIELD(Ledger, "retired", LIST, retired, .schema = &retired_schema),
    FIELD(Ledger, "pages", LIST, pages, .schema = &page_schema))};
/* clang-format on */

static void map_packages(Arena *arena, Ledger *ledger)
{
    ledger->packages_by_path = list_by_name(arena_map(arena), ledger->packages);
}

Ledger *ledger_new(Arena *arena)
{
    Ledger *ledger = arena_new0(arena, Ledger);
    schema_init(arena, &ledger_schema, ledger);
    ledger->format = LEDGER_FORMAT;
    map_packages(arena, ledger);
    return ledger;
}

static const char *find_undescribed(const Ledger *ledger)
{
    FOR_EACH (const PublishedBuild, build, ledger->builds)
        FOR_EACH (const char, path, build->packages)
            if (!ledger_package(ledger, path))
                return path;
    FOR_EACH (const PublishedIndex, index, ledger->indexes) {
        FOR_EACH (const char, entry, index->entries) {
            g_autofree char *path = index_snapshot_path(index, entry);
            if (!list_find(index->files, path))
                return entry;
        }
        if (index->entries->len == 0)
            return index->folder;
    }
    return NULL;
}

const char *ledger_cut_signature(Arena *arena, char *text)
{
    char *start = strstr(text, SIGNATURE_START);
    if (!start)
        return "";
    const char *signature = arena_copy(arena, start + 1);
    start[1] = '\0';
    return signature;
}

Ledger *ledger_parse(Arena *arena, const char *text, const char *what, GError **error)
{
    g_autoptr(Json) document = json_parse(text, what, error);
    if (json_object_get_int64(json_get(document, "format")) > LEDGER_FORMAT)
        return fail_null(error, ERROR_INPUT,
                         "%s was written by a newer hpcpkg\nUse the newer hpcpkg.", what);
    Ledger *ledger =
        document ? schema_from_json(arena, &ledger_schema, document, what, error) : NULL;
    if (ledger) {
        map_packages(arena, ledger);
        const char *undescribed = find_undescribed(ledger);
        if (!undescribed)
            return ledger;
        error_set(error, ERROR_INPUT, "%s is damaged: it does not describe %s", what, undescribed);
    }
    error_advise(error, "Restore it from a backup, or publish into a new folder.");
    return NULL;
}

static GPtrArray *copy_records(Arena *arena, const GPtrArray *records, size_t size)
{
    GPtrArray *copies = arena_list(arena);
    FOR_EACH (void, record, records)
        g_ptr_array_add(copies, memcpy(arena_own(arena, g_malloc(size), g_free), record, size));
    return copies;
}

Ledger *ledger_copy(Arena *arena, const Ledger *ledger)
{
    Ledger *copy = arena_new0(arena, Ledger);
    *copy = *ledger;
    copy->builds = copy_records(arena, ledger->builds, sizeof(PublishedBuild));
    copy->packages = copy_records(arena, ledger->packages, sizeof(PublishedPackage));
    copy->indexes = copy_records(arena, ledger->indexes, sizeof(PublishedIndex));
    copy->retired = copy_records(arena, ledger->retired, sizeof(RetiredFile));
    copy->pages = copy_records(arena, ledger->pages, sizeof(PublishedPage));
    map_packages(arena, copy);
    return copy;
}

char *ledger_format(const Ledger *ledger)
{
    g_autoptr(Json) document = schema_to_json(&ledger_schema, ledger);
    return json_format(document);
}

PublishedPackage *ledger_package(const Ledger *ledger, const char *path)
{
    return g_hash_table_lookup(ledger->packages_by_path, path);
}

PublishedPackage *ledger_set_package(Arena *arena, Ledger *ledger, const PublishedPackage *package)
{
    PublishedPackage *stored = ledger_package(ledger, package->file.path);
    if (!stored) {
        stored = arena_new0(arena, PublishedPackage);
        g_ptr_array_add(ledger->packages, stored);
        g_hash_table_insert(ledger->packages_by_path, (gpointer)package->file.path, stored);
    }
    *stored = *package;
    return stored;
}

char *package_line(const PublishedPackage *package)
{
    const char *path = package->file.path;
    return g_strdup_printf("%.*s/%s/%s", (int)strcspn(path, "/"), path, package->arch,
                           package->name);
}

static int compare_lines(const PublishedBuild *left, const PublishedBuild *right)
{
    int order = strcmp(left->distro, right->distro);
    order = order ? order : strcmp(left->name, right->name);
    return order ? order : strcmp(left->arch, right->arch);
}

static int compare_builds(gconstpointer left_item, gconstpointer right_item)
{
    const PublishedBuild *left = *(const PublishedBuild *const *)left_item;
    const PublishedBuild *right = *(const PublishedBuild *const *)right_item;
    int order = compare_lines(left, right);
    gint64 lead =
        g_ascii_strtoll(right->release, NULL, 10) - g_ascii_strtoll(left->release, NULL, 10);
    return order ? order : (lead > 0) - (lead < 0);
}

void ledger_sort_builds(Ledger *ledger)
{
    g_ptr_array_sort(ledger->builds, compare_builds);
}

static void add_files(GHashTable *live, const GPtrArray *files)
{
    FOR_EACH (StoredFile, file, files)
        g_hash_table_insert(live, (gpointer)file->path, file);
}

GHashTable *ledger_live_files(const Ledger *ledger)
{
    GHashTable *live = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const PublishedBuild, build, ledger->builds) {
        add_files(live, build->records);
        FOR_EACH (const char, path, build->packages) {
            StoredFile *file = &ledger_package(ledger, path)->file;
            g_hash_table_insert(live, (gpointer)file->path, file);
        }
    }
    FOR_EACH (const PublishedIndex, index, ledger->indexes)
        add_files(live, index->files);
    return live;
}

GPtrArray *ledger_packages_in(const Ledger *ledger, const char *folder)
{
    GPtrArray *packages = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const PublishedBuild, build, ledger->builds)
        FOR_EACH (char, path, build->packages)
            if (path_below(path, folder) && g_hash_table_add(seen, path))
                g_ptr_array_add(packages, ledger_package(ledger, path));
    list_sort_by_name(packages);
    return packages;
}

gboolean build_is_same_line(const PublishedBuild *build, const PublishedBuild *other)
{
    return other && compare_lines(build, other) == 0;
}

char *build_line(const PublishedBuild *build)
{
    return g_strjoin("/", build->distro, build->arch, build->name, NULL);
}

char *build_id(const PublishedBuild *build)
{
    return g_strdup_printf("%s/%s/%s@%s", build->distro, build->arch, build->name, build->release);
}

gboolean build_is_deb(const PublishedBuild *build)
{
    return text_is(build->format, "deb");
}

char *build_index_folder(const PublishedBuild *build)
{
    return path_join(build->distro, build_is_deb(build) ? NULL : build->arch);
}

char *index_snapshot_path(const PublishedIndex *index, const char *entry)
{
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, index->snapshot);
    return path_join(index->folder, "snapshots", number, entry);
}
