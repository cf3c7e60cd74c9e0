#include "fetch/fetch.h"

#include "base/digest.h"
#include "base/events.h"
#include "base/list.h"
#include "base/text.h"
#include "cache/cache.h"
#include "fetch/mirrors.h"
#include "fetch/transfer.h"

#define DOWNLOADS "downloads"

char *fetch_folder(const char *cache)
{
    return cache_folder(cache, DOWNLOADS);
}

Download repo_download(Arena *arena, const Repo *repo, const char *path, const char *checksum)
{
    gboolean is_url = text_matches(path, "^(https?|ftp|file)://");
    repo_note_unsigned(repo);
    return (Download){
        .url = is_url ? arena_copy(arena, path) : url_below(arena, repo->url, path),
        .checksum = checksum,
        .unreachable = ERROR_MIRROR_UNREACHABLE,
        .advice = arena_printf(arena, "To use another mirror, add --mirror %s=URL.", repo->name),
        .repo = repo,
        .name = is_url ? NULL : arena_copy(arena, path)};
}

static void choose_mirrors(const Fetcher *fetcher, const GPtrArray *transfers)
{
    FOR_EACH (Transfer, transfer, transfers) {
        const Download *download = transfer->download;
        if (download->name && !download->mirror && !transfer->is_complete)
            transfer->mirror =
                mirrors_next(mirrors_of(fetcher, download->repo), transfer->failed_mirrors);
    }
}

/* FALSE unless each failure was a listed mirror's, so that there is another to try. */
static gboolean change_mirrors(const Fetcher *fetcher, const GPtrArray *transfers)
{
    gboolean has_changed = FALSE;
    FOR_EACH (const Transfer, transfer, transfers) {
        if (!transfer->has_failed)
            continue;
        if (!transfer->mirror)
            return FALSE;
        g_ptr_array_add(transfer->failed_mirrors, (gpointer)transfer->mirror);
        mirrors_demote(mirrors_of(fetcher, transfer->download->repo), transfer->mirror,
                       transfer->is_unreachable);
        has_changed = TRUE;
    }
    return has_changed;
}

static gboolean transfer_all(const Fetcher *fetcher, const GPtrArray *transfers, const char *step,
                             GError **error)
{
    GError *first = NULL;
    do {
        g_clear_error(&first);
        choose_mirrors(fetcher, transfers);
        transfers_attempt(fetcher, transfers, step, &first);
    } while (first && first->code != ERROR_INTERRUPTED && change_mirrors(fetcher, transfers));
    if (!first)
        return TRUE;
    g_propagate_error(error, first);
    return FALSE;
}

gboolean fetch_fresh(const Fetcher *fetcher, Download *download, const char *path, GError **error)
{
    g_autoptr(GPtrArray) transfers = g_ptr_array_new();
    download->path = path;
    unlink(path);
    transfer_add(fetcher->arena, download, path, transfers);
    return transfer_all(fetcher, transfers, NULL, error);
}

/* A damaged file stays until a good one is renamed over it. */
static gboolean is_cached(const Download *download)
{
    if (!path_exists(download->path))
        return FALSE;
    g_autofree char *sum = file_checksum_like(download->path, download->checksum, NULL);
    if (!text_is(sum, download->checksum))
        cache_note_damage(download->path, sum ? "its checksum is wrong" : "it cannot be read");
    return text_is(sum, download->checksum);
}

static gboolean fetch_missing(const Fetcher *fetcher, const GPtrArray *downloads, const char *step,
                              GError **error)
{
    g_auto(Fd) lock = cache_lock(fetcher->cache, "downloads", NULL, error);
    g_autofree char *folder = fetch_folder(fetcher->cache);
    if (lock < 0 || !folder_make(folder, error))
        return FALSE;
    g_autoptr(GPtrArray) transfers = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Download, download, downloads)
        if (!is_cached(download) && g_hash_table_add(seen, (gpointer)download->checksum))
            transfer_add(fetcher->arena, download,
                         arena_printf(fetcher->arena, "%s.part", download->path), transfers);
    return transfer_all(fetcher, transfers, step, error);
}

void fetch_reserve(const Fetcher *fetcher, const GPtrArray *downloads)
{
    FOR_EACH (Download, download, downloads)
        download->path =
            arena_take(fetcher->arena, cache_path(fetcher->cache, DOWNLOADS, download->checksum));
}

gboolean fetch_all(const Fetcher *fetcher, const GPtrArray *downloads, const char *step,
                   GError **error)
{
    fetch_reserve(fetcher, downloads);
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    FOR_EACH (Download, download, downloads)
        if (!is_cached(download))
            g_ptr_array_add(missing, download);
    if (missing->len == 0)
        return TRUE;
    if (!step)
        return fetch_missing(fetcher, missing, NULL, error);
    g_autofree char *count =
        g_strdup_printf("%u file%s", missing->len, missing->len == 1 ? "" : "s");
    event_emit(EVENT_STARTED, step, count);
    return event_finish(step, fetch_missing(fetcher, missing, step, error));
}
