#include "cache/cache.h"

#include "base/error.h"
#include "base/events.h"
#include "base/file_lock.h"
#include "base/list.h"
#include "cache/holds.h"
#include "cache/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

/* Raise it when the same inputs would give a different entry. */
#define CACHE_FORMAT "v1"

char *cache_folder(const char *cache, const char *kind)
{
    return path_join(cache, CACHE_FORMAT, kind);
}

gboolean cache_is_newer_format(const char *name)
{
    return strverscmp(name, CACHE_FORMAT) > 0;
}

static char *entry_name(const char *key)
{
    return key ? g_strndup(key, strcspn(key, "/")) : NULL;
}

void cache_hold(const char *cache, const char *kind, const char *key)
{
    g_autofree char *home = path_join(cache, CACHE_FORMAT);
    g_autofree char *name = entry_name(key);
    hold_take(home, kind, name);
}

void cache_hold_path(const char *cache, const char *path)
{
    g_autofree char *home = path_join(cache, CACHE_FORMAT);
    g_autoptr(GPtrArray) names = strings_split(path_below(path, home), "/");
    if (names->len)
        cache_hold(cache, list_item(names, 0), list_item(names, 1));
}

static char *use_entry(const char *home, const char *kind, const char *key)
{
    g_autofree char *name = entry_name(key);
    g_autofree char *entry = path_join(home, kind, name);
    hold_take(home, kind, name);
    /* Access times are seldom kept. In a read-only cache this fails, and nothing is lost. */
    utimensat(AT_FDCWD, entry, NULL, 0);
    return path_join(home, kind, key);
}

char *cache_path(const char *cache, const char *kind, const char *key)
{
    g_autofree char *home = path_join(cache, CACHE_FORMAT);
    return use_entry(home, kind, key);
}

Scratch *cache_scratch(const char *cache, GError **error)
{
    g_autofree char *work = cache_folder(cache, "work");
    if (!folder_make(work, error))
        return NULL;
    /* The name is held before the folder is there, so mkdtemp cannot choose it. */
    for (;;) {
        g_autofree char *name = g_strdup_printf(".scratch-%06x", g_random_int() >> 8);
        g_autofree char *path = cache_path(cache, "work", name);
        if (mkdir(path, 0755) == 0)
            return g_steal_pointer(&path);
        if (errno != EEXIST) {
            error_set_errno(error, "cannot make a folder in %s", work);
            return NULL;
        }
    }
}

static char *lock_path(const char *cache, const char *kind, const char *name)
{
    g_autofree char *home = path_join(cache, CACHE_FORMAT);
    g_autofree char *owner = hold_owner(home, kind);
    return use_entry(owner, HOLDS_FOLDER, name);
}

Fd cache_lock(const char *cache, const char *kind, const char *name, GError **error)
{
    g_autofree char *path = lock_path(cache, kind, name ? name : kind);
    return file_lock(path, error);
}

/* What this process has learnt of an entry. */
typedef enum {
    KNOWN_NOTHING,
    KNOWN_TRUSTED,
    KNOWN_LISTED,
    KNOWN_READ,
    KNOWN_DAMAGED,
    KNOWN_RENEWED
} Known;

static GMutex known_mutex;
static GHashTable *known_by_path;

static Known recall(const char *path)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&known_mutex);
    const Known *known = known_by_path ? g_hash_table_lookup(known_by_path, path) : NULL;
    return known ? *known : KNOWN_NOTHING;
}

static void learn(const char *path, Known known)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&known_mutex);
    if (!known_by_path)
        known_by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Known *copy = g_new(Known, 1);
    *copy = known;
    g_hash_table_insert(known_by_path, g_strdup(path), copy);
}

void cache_mark_renewed(const char *path)
{
    learn(path, KNOWN_RENEWED);
}

gboolean cache_is_renewed(const char *path)
{
    return recall(path) == KNOWN_RENEWED;
}

void cache_note_damage(const char *path, const char *damage)
{
    event_note_once("the cache's %s is damaged, and is not used: %s", path, damage);
}

void cache_trust(const CacheSlot *slot)
{
    g_autofree char *path = cache_path(slot->cache, slot->kind, slot->key);
    g_autofree char *manifest = path_join(path, MANIFEST_FILE);
    if (recall(path) == KNOWN_NOTHING && path_exists(manifest))
        learn(path, KNOWN_TRUSTED);
}

static EntryState inspect(const CacheSlot *slot, gboolean may_trust, gboolean reads_all)
{
    g_autofree char *path = cache_path(slot->cache, slot->kind, slot->key);
    if (!path_exists(path))
        return ENTRY_MISSING;
    Known known = recall(path);
    if (known == KNOWN_READ || (known == KNOWN_LISTED && !reads_all) ||
        (known == KNOWN_TRUSTED && may_trust))
        return ENTRY_SOUND;
    /* Another process may have fixed it since, which a quick look might not tell. */
    reads_all = reads_all || known == KNOWN_DAMAGED;
    g_autofree char *damage = NULL;
    ManifestVerdict verdict =
        manifest_check(path, reads_all ? MANIFEST_THOROUGH : MANIFEST_QUICK, &damage);
    if (verdict == MANIFEST_NEWER)
        return ENTRY_NEWER;
    if (damage)
        cache_note_damage(path, damage);
    learn(path, damage ? KNOWN_DAMAGED : reads_all ? KNOWN_READ : KNOWN_LISTED);
    return damage ? ENTRY_DAMAGED : ENTRY_SOUND;
}

EntryState cache_inspect(const CacheSlot *slot)
{
    return inspect(slot, TRUE, FALSE);
}

EntryState cache_confirm(const CacheSlot *slot)
{
    return inspect(slot, FALSE, FALSE);
}

EntryState cache_read_through(const CacheSlot *slot)
{
    return inspect(slot, FALSE, TRUE);
}

gboolean cache_has(const char *cache, const char *kind, const char *key)
{
    return cache_inspect(&(CacheSlot){.cache = cache, .kind = kind, .key = key}) == ENTRY_SOUND;
}

/* A process that began before the damage may have the old folder mounted. For its sake that stays,
 * as a leftover which its hold covers. */
static gboolean replace_entry(const CacheSlot *slot, const char *draft, const char *path,
                              GError **error)
{
    g_autofree char *home = path_join(slot->cache, CACHE_FORMAT);
    g_autofree char *aside = g_strdup_printf("%s.damaged-%08x", draft, g_random_int());
    g_autofree char *incoming = path_join(aside, "entry");
    gboolean is_replaced =
        file_move(draft, incoming, error) && folder_swap_in(incoming, path, aside, error);
    if (!hold_is_shared(home, slot->kind, slot->key))
        tree_remove(aside, NULL);
    return is_replaced;
}

static gboolean make_entry(const CacheSlot *slot, const char *path, const GPtrArray *donors,
                           CacheFill fill, gpointer data, GError **error)
{
    /* Under the lock, a draft that is already there was left by a process that died. */
    g_autoptr(Scratch) draft = g_strconcat(path, ".draft", NULL);
    time_t started = time(NULL);
    g_autoptr(GTimer) timer = g_timer_new();
    if (!tree_remove(draft, error) || !folder_make(draft, error) || !fill(draft, data, error))
        return FALSE;
    g_autofree char *record = path_join(draft, CACHE_SECONDS_FILE);
    g_autofree char *seconds = g_strdup_printf("%.2f\n", g_timer_elapsed(timer, NULL));
    if (!file_write(record, seconds, error) || !manifest_write(draft, donors, started, error) ||
        !(path_exists(path) ? replace_entry(slot, draft, path, error)
                            : file_move(draft, path, error)))
        return FALSE;
    learn(path, KNOWN_READ);
    return TRUE;
}

gboolean cache_reuse(const CacheSlot *slot)
{
    if (cache_inspect(slot) != ENTRY_SOUND)
        return FALSE;
    g_autofree char *path = cache_path(slot->cache, slot->kind, slot->key);
    g_autofree char *record = path_join(path, CACHE_SECONDS_FILE);
    g_autofree char *seconds = file_read(record, NULL, NULL);
    event_emit(EVENT_CACHED, slot->step, seconds);
    return TRUE;
}

static char *lock_of(const CacheSlot *slot)
{
    g_autofree char *name = g_strconcat(slot->kind, "-", slot->key, NULL);
    return lock_path(slot->cache, slot->kind, name);
}

Fd cache_try_claim(const CacheSlot *slot, GError **error)
{
    g_autofree char *lock = lock_of(slot);
    return file_try_lock(lock, error);
}

static gboolean complete(const CacheSlot *slot, const GPtrArray *donors, CacheFill fill,
                         gpointer data, GError **error)
{
    /* Opening a folder makes an NFS client forget that a name was missing. */
    g_autofree char *folder = cache_folder(slot->cache, slot->kind);
    g_auto(Fd) opened G_GNUC_UNUSED = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (cache_reuse(slot))
        return TRUE;
    g_autofree char *path = cache_path(slot->cache, slot->kind, slot->key);
    if (cache_inspect(slot) == ENTRY_NEWER)
        return fail(error, ERROR_INPUT,
                    "%s was written by a newer hpcpkg\nUse the newer hpcpkg, or another --cache.",
                    path);
    event_emit(EVENT_STARTED, slot->step, NULL);
    return event_finish(slot->step, make_entry(slot, path, donors, fill, data, error));
}

gboolean cache_complete(const CacheSlot *slot, CacheFill fill, gpointer data, GError **error)
{
    return complete(slot, NULL, fill, data, error);
}

char *cache_provide(const CacheSlot *slot, CacheFill fill, gpointer data, GError **error)
{
    return cache_provide_sharing(slot, NULL, fill, data, error);
}

char *cache_provide_sharing(const CacheSlot *slot, const GPtrArray *donors, CacheFill fill,
                            gpointer data, GError **error)
{
    if (!cache_reuse(slot)) {
        g_autofree char *path = lock_of(slot);
        g_auto(Fd) lock = file_lock(path, error);
        if (lock < 0 || !complete(slot, donors, fill, data, error))
            return NULL;
    }
    return cache_path(slot->cache, slot->kind, slot->key);
}
