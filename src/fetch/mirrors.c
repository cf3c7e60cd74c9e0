#include "fetch/mirrors.h"

#include "base/events.h"
#include "base/list.h"
#include "base/text.h"
#include "base/tree.h"
#include "cache/cache.h"
#include "fetch/transfer.h"

#include <string.h>

/* Lists name dozens, and a package that has been withdrawn is on none of them. */
enum { MOST_MIRRORS = 8 };

typedef struct {
    const char *url;
    gint64 preference;
} Listed;

typedef struct {
    GArray *listed;
    GPtrArray *sums;
    gint64 preference; /* of the <url> that is being read */
    gboolean is_strong_hash;
} ListReader;

static void add_mirror(ListReader *reader, const char *text, const char *regex)
{
    g_autofree char *url = text_capture(text, regex);
    Listed mirror = {g_intern_string(url), reader->preference};
    if (url)
        g_array_append_val(reader->listed, mirror);
}

static void start_element(GMarkupParseContext *context G_GNUC_UNUSED,
                          const char *element G_GNUC_UNUSED, const char **names,
                          const char **values, gpointer data, GError **error G_GNUC_UNUSED)
{
    ListReader *reader = data;
    reader->preference = 0;
    reader->is_strong_hash = FALSE;
    for (; *names; names++, values++) {
        if (text_is(*names, "preference"))
            reader->preference = g_ascii_strtoll(*values, NULL, 10);
        if (text_is(*names, "type"))
            reader->is_strong_hash = text_is(*values, "sha256") || text_is(*values, "sha512");
    }
}

/* Hashes of earlier versions count too: mirrors take hours to catch up. */
static void read_text(GMarkupParseContext *context, const char *start, gsize size, gpointer data,
                      GError **error G_GNUC_UNUSED)
{
    ListReader *reader = data;
    const char *element = g_markup_parse_context_get_element(context);
    g_autofree char *text = g_strstrip(g_strndup(start, size));
    if (text_is(element, "url"))
        add_mirror(reader, text, "^(https?://\\S+)/repodata/repomd\\.xml$");
    else if (text_is(element, "hash") && reader->is_strong_hash)
        g_ptr_array_add(reader->sums, g_ascii_strdown(text, -1));
}

static gboolean read_metalink(ListReader *reader, const char *text, GError **error)
{
    static const GMarkupParser parser = {.start_element = start_element, .text = read_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, reader, NULL);
    return (g_markup_parse_context_parse(context, text, -1, NULL) &&
            g_markup_parse_context_end_parse(context, NULL) && reader->sums->len) ||
           fail(error, ERROR_STEP, "it is not a metalink with a SHA-256 or SHA-512 of repomd.xml");
}

static gboolean read_mirrorlist(ListReader *reader, const char *text, GError **error)
{
    g_autoptr(GPtrArray) lines = strings_split(text, "\r\n");
    FOR_EACH (const char, line, lines)
        add_mirror(reader, line, "^\\s*(https?://[^\\s$]+)\\s*$");
    return reader->listed->len || fail(error, ERROR_STEP, "it names no mirror");
}

static int compare_preferences(gconstpointer left, gconstpointer right)
{
    gint64 ours = ((const Listed *)left)->preference;
    gint64 theirs = ((const Listed *)right)->preference;
    return (ours < theirs) - (ours > theirs);
}

static char *download_text(const Fetcher *fetcher, const char *url, GError **error)
{
    g_autoptr(Scratch) scratch = cache_scratch(fetcher->cache, error);
    if (!scratch)
        return NULL;
    g_autofree char *path = path_join(scratch, "mirrors");
    Download download = {.url = url, .unreachable = ERROR_MIRROR_UNREACHABLE, .path = path};
    g_autoptr(GPtrArray) transfers = g_ptr_array_new();
    transfer_add(fetcher->arena, &download, path, transfers);
    GError *failure = NULL;
    transfers_attempt(fetcher, transfers, NULL, &failure);
    if (!failure)
        return file_read(path, NULL, error);
    g_propagate_error(error, failure);
    return NULL;
}

static gboolean fetch_list(const Fetcher *fetcher, const Repo *repo, const char *url,
                           Mirrors *mirrors, GError **error)
{
    g_autofree char *text = download_text(fetcher, url, error);
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(Listed));
    g_autoptr(GPtrArray) sums = strings_new();
    ListReader reader = {.listed = listed, .sums = sums};
    if (!text || !(repo->metalink ? read_metalink : read_mirrorlist)(&reader, text, error))
        return FALSE;
    g_array_sort(listed, compare_preferences);
    for (guint i = 0; i < listed->len && mirrors->urls->len < MOST_MIRRORS; i++)
        list_add_once(mirrors->urls, g_array_index(listed, Listed, i).url);
    strings_extend(mirrors->sums, sums);
    return TRUE;
}

Mirrors *mirrors_of(const Fetcher *fetcher, const Repo *repo)
{
    /* A mirror that fails one download is demoted for the whole run. */
    static GData *lists;
    const char *url = repo->metalink ? repo->metalink : repo->mirrorlist;
    if (fetcher->is_offline || fetch_mirrored(fetcher, repo->url) != repo->url)
        url = NULL;
    Mirrors *mirrors = g_datalist_get_data(&lists, url ? url : "");
    if (mirrors)
        return mirrors;
    mirrors = g_new(Mirrors, 1);
    *mirrors = (Mirrors){g_ptr_array_new(), strings_new()};
    g_datalist_set_data(&lists, url ? url : "", mirrors);
    g_autoptr(GError) cause = NULL;
    if (url && !fetch_list(fetcher, repo, url, mirrors, &cause) && cause->code != ERROR_INTERRUPTED)
        event_note("the repository %s's list of mirrors cannot be used, so hpcpkg asks %s: %.*s",
                   repo->name, repo->url, (int)strcspn(cause->message, "\n"), cause->message);
    return mirrors;
}

const char *mirrors_next(const Mirrors *mirrors, const GPtrArray *failed)
{
    FOR_EACH (const char, url, mirrors->urls)
        if (!strings_contain(failed, url))
            return url;
    return NULL;
}

void mirrors_demote(Mirrors *mirrors, const char *url, gboolean is_unreachable)
{
    if (g_ptr_array_remove(mirrors->urls, (gpointer)url) && !is_unreachable)
        g_ptr_array_add(mirrors->urls, (gpointer)url);
}

gboolean mirrors_vouch_for(const Mirrors *mirrors, const char *repomd)
{
    g_autofree char *sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, repomd, -1);
    g_autofree char *sha512 = g_compute_checksum_for_string(G_CHECKSUM_SHA512, repomd, -1);
    return mirrors->sums->len == 0 || strings_contain(mirrors->sums, sha256) ||
           strings_contain(mirrors->sums, sha512);
}
