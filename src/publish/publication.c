#include "publish/publication.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/events.h"
#include "base/files.h"
#include "base/list.h"
#include "base/shipped.h"
#include "base/text.h"
#include "fetch/signature.h"
#include "publish/key_history.h"

#include <string.h>

enum { TICK_MICROSECONDS = 20000 };

gboolean publication_check_ledger(Publication *publication, const char *public_key, GError **error)
{
    Store *store = publication->store;
    const char *text = store_new_path(store);
    const char *signature = store_new_path(store);
    g_autoptr(GPtrArray) keys = strings_new();
    strings_add(keys, store_new_path(store), NULL);
    if (!file_write(text, publication->ledger_text, error) ||
        !file_write(signature, publication->ledger_signature, error) ||
        !file_write(list_item(keys, 0), public_key, error))
        return FALSE;
    g_autoptr(GError) cause = NULL;
    if (signature_check_as_signed(text, signature, keys, store_new_path(store), LEDGER_FILE,
                                  &cause))
        return TRUE;
    return fail(
        error, ERROR_STEP,
        "%s cannot be trusted: %.*s\nIf the file was changed, find out by whom, and restore "
        "it from a backup.",
        store->location, (int)strcspn(cause->message, "\n"), cause->message);
}

static gboolean read_ledger(Publication *publication, StoreAccess access, GError **error)
{
    Arena *arena = publication->arena;
    const char *location = publication->store->location;
    const char *local = NULL;
    if (!store_get(publication->store, LEDGER_FILE, &local, error))
        return FALSE;
    if (!local) {
        publication->before = ledger_new(arena);
        publication->ledger = ledger_new(arena);
        return access == STORE_CREATE ||
               fail(error, ERROR_INPUT,
                    "%s is not an hpcpkg repository: it has no " LEDGER_FILE
                    "\nGive --repo the repository's top folder, or make a repository with 'hpcpkg "
                    "publish'.",
                    location);
    }
    char *text = arena_own(arena, file_read(local, NULL, error), g_free);
    if (!text)
        return FALSE;
    publication->ledger_signature = ledger_cut_signature(arena, text);
    publication->ledger_text = text;
    const char *what = arena_printf(arena, "%s/" LEDGER_FILE, location);
    publication->before = ledger_parse(arena, text, what, error);
    publication->ledger = publication->before ? ledger_copy(arena, publication->before) : NULL;
    return publication->ledger != NULL;
}

static gboolean refuse_key(const Publication *publication, GError **error)
{
    const char *location = publication->store->location;
    const char *key = publication->before->key;
    if (!key)
        return fail(error, ERROR_INPUT,
                    "%s is not signed, and signing would change its packages\nAdd --unsigned in "
                    "place of --key, or publish into a new folder.",
                    location);
    return fail(error, ERROR_INPUT,
                "%s is signed with the key %s, and its nodes trust no other\nGive --key %s. For "
                "another key, or none, publish into a new folder.",
                location, key, key);
}

/* gpg takes the newest subkey, and all metadata is then signed again with that. */
static gboolean check_subkey(const Publication *publication, GError **error)
{
    const Signer *signer = publication->signer;
    if (text_is(signer->signing_key, publication->before->signing_key))
        return TRUE;
    FOR_EACH (const PublishedIndex, index, publication->before->indexes) {
        g_autofree char *distro = g_strndup(index->folder, strcspn(index->folder, "/"));
        if (!signer_check_target(signer, publication->options->catalog, distro, error))
            return FALSE;
    }
    event_note_once("gpg now signs with %s: give the key to the nodes again, as %s shows under "
                    "\"When a key expires\"",
                    signer->signing_key, shipped_manual("publishing.md"));
    return TRUE;
}

static gboolean keep_key(Publication *publication, GError **error)
{
    const Signer *signer = publication->signer;
    Store *store = publication->store;
    if (!key_history_check_subkey(signer, store, publication->before->signing_key, error) ||
        !publication_check_ledger(publication, signer->public_key, error) ||
        !check_subkey(publication, error) ||
        !(publication->signer = key_history_add(signer, store, error)))
        return FALSE;
    publication->public_key = publication->signer->public_key;
    return TRUE;
}

static gboolean choose_key(Publication *publication, StoreAccess access, GError **error)
{
    const PublishOptions *options = publication->options;
    const char *key = publication->before->key;
    if (!publication->signer && key && !options->is_unsigned &&
        !(publication->signer = signer_open(publication->arena, key, error)))
        return FALSE;
    const Signer *signer = publication->signer;
    if (!signer && !options->is_unsigned && access == STORE_CREATE)
        return fail(error, ERROR_INPUT, NO_KEY_GIVEN);
    publication->public_key = signer ? signer->public_key : NULL;
    publication->ledger->key = signer ? signer->fingerprint : NULL;
    publication->ledger->signing_key = signer ? signer->signing_key : NULL;
    if (text_is(key, publication->ledger->key))
        return !signer || keep_key(publication, error);
    if (publication->before->packages->len || publication->before->indexes->len)
        return refuse_key(publication, error);
    /* Nothing has been published yet, so the key is still free. */
    GPtrArray *left_behind = publication->before->retired;
    publication->before = ledger_new(publication->arena);
    publication->before->retired = left_behind;
    publication->before->key = publication->ledger->key;
    publication->before->signing_key = publication->ledger->signing_key;
    publication->ledger = ledger_copy(publication->arena, publication->before);
    return TRUE;
}

Publication *publication_open(const PublishOptions *options, StoreAccess access,
                              const Signer *signer, GError **error)
{
    Arena *arena = options->catalog->arena;
    Publication *publication = arena_new0(arena, Publication);
    *publication = (Publication){.arena = arena,
                                 .options = options,
                                 .signer = signer,
                                 .staged = arena_map(arena),
                                 .uploads = arena_strings(arena),
                                 .to_check = arena_strings(arena),
                                 .added = arena_list(arena),
                                 .unchanged = arena_list(arena),
                                 .left_out = arena_list(arena),
                                 .removed = arena_list(arena)};
    StoreAccess needed = options->is_dry_run ? STORE_PREVIEW : access;
    publication->store = store_open(arena, options->repo, needed, options->cache, error);
    if (!publication->store || !read_ledger(publication, access, error) ||
        (access != STORE_READ && !choose_key(publication, access, error)))
        return NULL;
    publication->was_live = arena_own(arena, ledger_live_files(publication->before),
                                      (GDestroyNotify)g_hash_table_unref);
    publication->was_retired = list_by_name(arena_map(arena), publication->before->retired);
    if (options->base_url)
        publication->ledger->base_url = options->base_url;
    return publication;
}

gboolean publication_write_ledger(Publication *publication, const Ledger *ledger, GError **error)
{
    g_autofree char *text = ledger_format(ledger);
    g_autofree char *signature = publication->signer
                                     ? signer_sign(publication->signer, text, SIGN_DETACHED, error)
                                     : g_strdup("");
    g_autofree char *whole = g_strconcat(text, signature, NULL);
    const char *draft = store_new_path(publication->store);
    publication->has_written = TRUE;
    return signature && file_write(draft, whole, error) &&
           store_put(publication->store, LEDGER_FILE, draft, error);
}

/* Clients and web servers tell new metadata from old by its time, in whole seconds. */
gint64 publication_time(Publication *publication)
{
    gint64 last = publication->before->time;
    if (publication->time)
        return publication->time;
    while (g_get_real_time() / G_USEC_PER_SEC == last)
        g_usleep(TICK_MICROSECONDS);
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    if (now < last)
        event_note_once("this host's clock is %" G_GINT64_FORMAT
                        " s behind the last publisher's, whose "
                        "time is used; apt refuses metadata from the future",
                        last - now);
    return publication->time = MAX(now, last + 1);
}

gboolean publication_stage(Publication *publication, const char *path, const char *local,
                           StoredFile *file, GError **error)
{
    Arena *arena = publication->arena;
    *file = (StoredFile){arena_copy(arena, path), arena_take(arena, file_sha256(local, error)),
                         file_size(local)};
    if (g_hash_table_insert(publication->staged, (gpointer)file->path,
                            (gpointer)arena_copy(arena, local)))
        strings_add(publication->uploads, path, NULL);
    return file->sha256 != NULL;
}

gboolean publication_stage_into(Publication *publication, const char *path, const char *local,
                                GPtrArray *files, GError **error)
{
    StoredFile *file = arena_new0(publication->arena, StoredFile);
    g_ptr_array_add(files, file);
    return publication_stage(publication, path, local, file, error);
}

gboolean publication_find(Publication *publication, const StoredFile *file, const char **local,
                          GError **error)
{
    if ((*local = g_hash_table_lookup(publication->staged, file->path)))
        return TRUE;
    if (!store_get(publication->store, file->path, local, error))
        return FALSE;
    g_autofree char *sha256 = *local ? file_sha256(*local, error) : NULL;
    if (*local && !sha256)
        return FALSE;
    if (!text_is(sha256, file->sha256))
        *local = NULL;
    return TRUE;
}

const char *publication_fetch(Publication *publication, const StoredFile *file, GError **error)
{
    const char *local = NULL;
    if (publication_find(publication, file, &local, error) && !local)
        error_set(error, ERROR_STEP,
                  "%s/%s is missing or has changed\nPublish its build again with --repair, or take "
                  "that out with 'hpcpkg repo remove'. 'hpcpkg repo check' names it.",
                  publication->store->location, file->path);
    return local;
}

gboolean publication_has(Publication *publication, const StoredFile *file, gboolean *is_there,
                         GError **error)
{
    gint64 size = STORE_SIZE_UNKNOWN;
    const char *local = NULL;
    if (g_hash_table_contains(publication->staged, file->path))
        return *is_there = TRUE;
    if (!publication->options->repairs && !store_size(publication->store, file->path, &size, error))
        return FALSE;
    if (size == STORE_SIZE_UNKNOWN && !publication_find(publication, file, &local, error))
        return FALSE;
    store_forget(publication->store, local);
    *is_there = local || size == file->size;
    return TRUE;
}

gboolean publication_owns(const Publication *publication, const char *path)
{
    return g_hash_table_contains(publication->was_live, path) ||
           g_hash_table_contains(publication->was_retired, path);
}

const char *publication_url(const Publication *publication)
{
    const char *chosen = publication->ledger->base_url;
    return chosen ? chosen : publication->store->url;
}
