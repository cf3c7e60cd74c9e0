#include "cache/survey.h"

#include "base/error.h"
#include "base/events.h"
#include "base/interrupt.h"
#include "base/list.h"
#include "base/text.h"
#include "cache/cache.h"
#include "cache/holds.h"

#include <errno.h>
#include <string.h>

#define CHECKSUM_SUFFIX ".sha256"

enum { BLOCK_SIZE = 512 };

typedef struct {
    const char *name;
    ItemRole role;
    gboolean is_one_item; /* another program keeps order in it */
} Kind;

/* Every other kind is a folder of entries. */
static const Kind special_kinds[] = {
    {"conda", ITEM_ENTRY, TRUE},       {"configured", ITEM_RECORD, FALSE},
    {"history", ITEM_RECORD, FALSE},   {"keys", ITEM_RECORD, FALSE},
    {"ledgers", ITEM_RECORD, FALSE},   {HOLDS_FOLDER, ITEM_LOCK, FALSE},
    {"publish", ITEM_LEFTOVER, FALSE}, {"solutions", ITEM_RECORD, FALSE},
    {"verdicts", ITEM_RECORD, FALSE},  {"work", ITEM_LEFTOVER, FALSE},
};

typedef struct {
    Arena *arena;
    Survey *survey;
    GHashTable *shared; /* SharedFiles by device and inode */
} Surveyor;

static Kind kind_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(special_kinds); i++)
        if (text_is(special_kinds[i].name, name))
            return special_kinds[i];
    return (Kind){name, ITEM_ENTRY, FALSE};
}

static gint64 time_of(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return -1;
    return MAX(0, status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000);
}

gint64 item_read_last_use(const CacheItem *item)
{
    gint64 newest = time_of(item->path);
    gboolean is_whole_kind = item->hold.home && !item->hold.name;
    g_autoptr(GPtrArray) names = is_whole_kind ? folder_list(item->path) : NULL;
    FOR_EACH (const char, name, names) {
        g_autofree char *path = path_join(item->path, name);
        gint64 time = time_of(path);
        newest = MAX(newest, time);
    }
    return newest;
}

static void add_shared(const Surveyor *surveyor, CacheItem *item, const struct stat *status)
{
    g_autofree char *key = g_strdup_printf("%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT,
                                           (guint64)status->st_dev, (guint64)status->st_ino);
    SharedFile *file = g_hash_table_lookup(surveyor->shared, key);
    if (!file) {
        file = arena_new0(surveyor->arena, SharedFile);
        file->size = status->st_blocks * BLOCK_SIZE;
        surveyor->survey->size += file->size;
        g_hash_table_insert(surveyor->shared, g_steal_pointer(&key), file);
    }
    file->links++;
    g_ptr_array_add(item->shared, file);
}

/* Unlike tree_list, it puts up with files that a running build removes meanwhile. */
static void measure(const Surveyor *surveyor, CacheItem *item, const char *path)
{
    struct stat status;
    if (!interrupt_check(NULL) || lstat(path, &status) != 0)
        return;
    if (!S_ISDIR(status.st_mode) && status.st_nlink > 1) {
        add_shared(surveyor, item, &status);
        return;
    }
    item->own_size += status.st_blocks * BLOCK_SIZE;
    surveyor->survey->size += status.st_blocks * BLOCK_SIZE;
    g_autoptr(GPtrArray) names = S_ISDIR(status.st_mode) ? folder_list(path) : NULL;
    FOR_EACH (const char, name, names) {
        g_autofree char *below = path_join(path, name);
        measure(surveyor, item, below);
    }
}

static void add_item(const Surveyor *surveyor, CacheItem found)
{
    CacheItem *item = arena_new0(surveyor->arena, CacheItem);
    *item = found;
    item->shared = arena_list(surveyor->arena);
    item->last_use = item_read_last_use(item);
    if (item->last_use < 0)
        return;
    item->is_in_use =
        item->hold.home && hold_exists(item->hold.home, item->hold.kind, item->hold.name);
    measure(surveyor, item, item->path);
    if (item->checksum_file)
        measure(surveyor, item, item->checksum_file);
    g_ptr_array_add(surveyor->survey->items, item);
}

static void add_half_deleted(const Surveyor *surveyor, const char *home, const char *kind,
                             const char *path)
{
    add_item(surveyor, (CacheItem){.kind = kind,
                                   .path = path,
                                   .role = ITEM_LEFTOVER,
                                   .hold = {home, HOLDS_FOLDER, strrchr(path, '/') + 1}});
}

/* Of cache_provide, of a download, or of file_write. */
static gboolean is_draft(const char *name)
{
    return text_matches(name,
                        "\\.(draft|part)(\\.|$)|^[[:xdigit:]]{32,}(\\..*)?\\.[[:alnum:]]{6}$");
}

static gboolean is_checksum_of_another(const char *path)
{
    if (!g_str_has_suffix(path, CHECKSUM_SUFFIX))
        return FALSE;
    g_autofree char *other = g_strndup(path, strlen(path) - strlen(CHECKSUM_SUFFIX));
    return path_exists(other);
}

static void add_entries(const Surveyor *surveyor, const char *home, const Kind *kind,
                        const char *folder)
{
    Arena *arena = surveyor->arena;
    g_autoptr(GPtrArray) names = folder_list(folder);
    FOR_EACH (const char, name, names) {
        const char *path = arena_take(arena, path_join(folder, name));
        const char *checksum_file = arena_printf(arena, "%s" CHECKSUM_SUFFIX, path);
        gboolean is_lock = kind->role == ITEM_LOCK;
        if (g_str_has_prefix(name, REMOVED_PREFIX))
            add_half_deleted(surveyor, home, kind->name, path);
        else if (!is_checksum_of_another(path) &&
                 !(is_lock && g_str_has_suffix(name, HOLDS_SUFFIX)))
            add_item(surveyor,
                     (CacheItem){.kind = kind->name,
                                 .path = path,
                                 .checksum_file = path_exists(checksum_file) ? checksum_file : NULL,
                                 .role = !is_lock && is_draft(name) ? ITEM_LEFTOVER : kind->role,
                                 .hold = {home, kind->name, arena_copy(arena, name)}});
    }
}

static gboolean passes_over_link(const Surveyor *surveyor, const char *path)
{
    gboolean is_link = g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    if (is_link)
        strings_add(surveyor->survey->links, path, NULL);
    return is_link;
}

/* A folder that cannot be read would pass for an empty one. */
static gboolean check_readable(const char *folder, GError **error)
{
    return access(folder, R_OK | X_OK) == 0 || errno == ENOENT ||
           fail_errno(error, "cannot read %s", folder);
}

static gboolean add_kinds(const Surveyor *surveyor, const char *home, GError **error)
{
    g_autoptr(GPtrArray) names = folder_list(home);
    FOR_EACH (const char, name, names) {
        const char *path = arena_take(surveyor->arena, path_join(home, name));
        Kind kind = kind_named(arena_copy(surveyor->arena, name));
        if (passes_over_link(surveyor, path) || !path_is_folder(path))
            continue;
        if (g_str_has_prefix(name, REMOVED_PREFIX))
            add_half_deleted(surveyor, home, "work", path);
        else if (!check_readable(path, error))
            return FALSE;
        else if (kind.is_one_item)
            add_item(surveyor,
                     (CacheItem){.kind = kind.name, .path = path, .hold = {home, kind.name, NULL}});
        else
            add_entries(surveyor, home, &kind, path);
    }
    return TRUE;
}

/* A mistyped --cache may name a folder with a v1 of its own. */
static gboolean check_is_ours(const char *home, GError **error)
{
    g_autofree char *locks = path_join(home, HOLDS_FOLDER);
    g_autoptr(GPtrArray) names = folder_list(home);
    return check_readable(home, error) &&
           (names->len == 0 || path_is_folder(locks) ||
            fail(error, ERROR_INPUT,
                 "%s is not part of hpcpkg's cache: it has no folder '" HOLDS_FOLDER
                 "'\nNothing was removed. Give --cache the folder that the builds use.",
                 home));
}

/* What is in use there cannot be told. */
static gboolean passes_over_newer(const char *name, const char *path)
{
    gboolean is_newer = cache_is_newer_format(name);
    if (is_newer)
        event_note("%s was written by a newer hpcpkg, and only that version can clean it", path);
    return is_newer;
}

/* The check that programs run from the cache works in its top folder, unheld, for a moment. */
static gboolean is_abandoned_probe(const char *name, const char *path)
{
    return scratch_is_named(name) && g_get_real_time() - time_of(path) > G_TIME_SPAN_DAY;
}

Survey *survey_cache(Arena *arena, const char *cache, GError **error)
{
    if (path_exists(cache) && !path_is_folder(cache))
        return fail_null(
            error, ERROR_INPUT,
            "the cache %s is not a folder\nGive --cache the folder that the builds use.", cache);
    if (!check_readable(cache, error))
        return NULL;
    Survey *survey = arena_new0(arena, Survey);
    *survey = (Survey){arena_list(arena), arena_strings(arena), 0};
    g_autoptr(GHashTable) shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Surveyor surveyor = {arena, survey, shared};
    g_autoptr(GPtrArray) names = folder_list(cache);
    FOR_EACH (const char, name, names) {
        const char *path = arena_take(arena, path_join(cache, name));
        if (is_abandoned_probe(name, path))
            add_item(&surveyor, (CacheItem){.kind = "work", .path = path, .role = ITEM_LEFTOVER});
        /* Also what an hpcpkg with an older cache format has left. */
        else if (text_matches(name, "^v[0-9]+$") && !passes_over_link(&surveyor, path) &&
                 path_is_folder(path) &&
                 !(check_is_ours(path, error) &&
                   (passes_over_newer(name, path) || add_kinds(&surveyor, path, error))))
            return NULL;
    }
    return interrupt_check(error) ? survey : NULL;
}
