#pragma once

#include "base/files.h"
#include "base/tree.h"

/* `cache` is the absolute path of the cache folder. Entries are folders named by a hash of their
 * inputs, and appear by rename: whole or not at all.
 *
 * Asking for a path counts as using it: it is held, whether it is there yet or not, and its time
 * becomes now. A NULL key is the kind's folder with all in it. */
char *cache_path(const char *cache, const char *kind, const char *key);
/* Whether a folder "vN" at the cache's top is of a later format than ours. */
gboolean cache_is_newer_format(const char *name);
/* A kind's folder, with nothing held or written. */
char *cache_folder(const char *cache, const char *kind);

/* Keeps `hpcpkg clean` from an entry until this process ends; with a NULL key, from all of the
 * kind. */
void cache_hold(const char *cache, const char *kind, const char *key);
/* Likewise for the entry in which `path` lies, if any. */
void cache_hold_path(const char *cache, const char *path);

/* A held folder for temporary files. */
Scratch *cache_scratch(const char *cache, GError **error);

/* As file_lock, for something of that kind; with a NULL name, for all of it. */
Fd cache_lock(const char *cache, const char *kind, const char *name, GError **error);

/* In every entry: how long it took to make. */
#define CACHE_SECONDS_FILE "seconds"

typedef gboolean (*CacheFill)(const char *draft, gpointer data, GError **error);

typedef struct {
    const char *cache;
    const char *kind;
    const char *key;
    const char *step; /* the name under which progress is reported */
} CacheSlot;

typedef enum { ENTRY_MISSING, ENTRY_SOUND, ENTRY_DAMAGED, ENTRY_NEWER } EntryState;

/* Compares the entry with its manifest, and notes any damage. It fixes nothing. Once an entry is
 * found sound, this process does not look again. */
EntryState cache_inspect(const CacheSlot *slot);
/* The same, but it also finds a change that has kept a file's size and time. */
EntryState cache_read_through(const CacheSlot *slot);
/* For a large entry that only other work needs: cache_inspect takes it for sound, without a look,
 * until cache_confirm or cache_read_through has looked. */
void cache_trust(const CacheSlot *slot);
EntryState cache_confirm(const CacheSlot *slot);
gboolean cache_has(const char *cache, const char *kind, const char *key);
/* For what a command fetches, solves or checks only once, however many cells and roots it has. */
void cache_mark_renewed(const char *path);
gboolean cache_is_renewed(const char *path);
/* The note, for what is cached in another way. */
void cache_note_damage(const char *path, const char *damage);

/* Whether the entry is there and sound; if so, it is reported as cached. */
gboolean cache_reuse(const CacheSlot *slot);
/* The entry's path, after `fill` has made it in an empty folder if it was missing or
 * damaged. */
char *cache_provide(const CacheSlot *slot, CacheFill fill, gpointer data, GError **error);
/* The same; then the new entry's files become hard links to equal ones in the `donors`. Those are
 * paths of entries, and `fill` may add to them. */
char *cache_provide_sharing(const CacheSlot *slot, const GPtrArray *donors, CacheFill fill,
                            gpointer data, GError **error);

/* cache_provide in two halves, for a caller that must not wait: the right to make the entry, as
 * file_try_lock gives it; and with that right, the rest. */
Fd cache_try_claim(const CacheSlot *slot, GError **error);
gboolean cache_complete(const CacheSlot *slot, CacheFill fill, gpointer data, GError **error);
