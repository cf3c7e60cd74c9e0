/* Plain PUT has no locks. Publishers that share a cache wait for each other there. Beyond that,
 * each writes a claim before its first change, and stops when the claim is no longer its own. */

#include "base/digest.h"
#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "cache/cache.h"
#include "publish/http.h"
#include "publish/ledger.h"
#include "publish/store_kinds.h"

#include <string.h>

#define CLAIM_FILE "hpcpkg.claim"

typedef struct {
    Http *http;
    const char *claim;       /* NULL before the first change */
    const char *ledger_seen; /* its checksum when it was read; NULL if there was none */
} Server;

static gboolean open_server(Store *store, const char *location, StoreAccess access,
                            const char *cache, GError **error)
{
    Server *server = store->state = arena_new0(store->arena, Server);
    g_autofree char *shown = text_redact(location);
    store->location = store->url = arena_take(store->arena, url_for_pasting(shown));
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, store->url, -1);
    g_autofree char *folder = cache_path(cache, "publish", key);
    server->http = http_new(store->arena, location, error);
    return server->http && (access < STORE_CHANGE || store_work_in(store, folder, error));
}

static gboolean get(Store *store, const char *path, const char **local, GError **error)
{
    Server *server = store->state;
    Request request = {"GET", path, .download = store_new_path(store)};
    if (!http_demand(server->http, &request, error))
        return FALSE;
    *local = request_succeeded(&request) ? request.download : NULL;
    if (text_is(path, LEDGER_FILE))
        server->ledger_seen = *local ? arena_take(store->arena, file_sha256(*local, NULL)) : NULL;
    return TRUE;
}

static gboolean measure(Store *store, const char *path, gint64 *size, GError **error)
{
    Request request = {.method = "HEAD", .path = path};
    const Answer *answer = &request.answer;
    if (!http_send(((Server *)store->state)->http, &request, error))
        return FALSE;
    if (request_succeeded(&request) ? !answer->is_html : request_found_nothing(&request)) {
        *size = answer->status == 404 ? -1 : answer->size < 0 ? STORE_SIZE_UNKNOWN : answer->size;
        return TRUE;
    }
    /* Only a body shows a sign-in page, or a refusal's reason. And a link into object storage may
     * be signed for GET alone. */
    const char *local = NULL;
    if (!get(store, path, &local, error))
        return FALSE;
    *size = local ? file_size(local) : -1;
    if (local)
        unlink(local);
    return TRUE;
}

/* What a server answers for a folder that is already there varies. */
static gboolean make_folders(Http *http, const char *path, GError **error)
{
    for (size_t length = 0; path[length]; length++) {
        g_autofree char *folder =
            length && path[length - 1] != '/' ? NULL : g_strndup(path, length);
        if (folder && !http_send(http, &(Request){.method = "MKCOL", .path = folder}, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean fail_claim_lost(const Store *store, GError **error)
{
    return fail(error, ERROR_STEP,
                "another publisher is writing to %s\nWhen it is done, run the same command again.",
                store->location);
}

/* Also before a change is sent again: another publisher may have come during the pause. */
static gboolean check_claim(gpointer data, GError **error)
{
    Store *store = data;
    const Server *server = store->state;
    const char *local = NULL;
    if (!server->claim)
        return TRUE;
    if (!get(store, CLAIM_FILE, &local, error))
        return FALSE;
    if (!local)
        return fail(error, ERROR_STEP,
                    "%s does not return the file that was uploaded\nCheck that it is a WebDAV "
                    "folder or a generic repository, with no cache before it.",
                    store->location);
    g_autofree char *claim = file_read(local, NULL, error);
    return claim && (text_is(claim, server->claim) || fail_claim_lost(store, error));
}

static gboolean upload(Store *store, const char *path, const char *local, GError **error)
{
    Http *http = ((Server *)store->state)->http;
    g_autofree char *sha256 = file_sha256(local, error);
    /* Artifactory checks the upload against it. */
    g_autofree char *header = g_strconcat("X-Checksum-Sha256: ", sha256, NULL);
    Request request = {
        "PUT", path, .upload = local, .header = header, .may_repeat = check_claim, .data = store};
    if (!sha256 || !http_send(http, &request, error))
        return FALSE;
    /* WebDAV wants the folders made first. Its answer is 409; nginx's is 500, and Apache's 403. */
    long status = request.answer.status;
    if (status == 403 || status == 404 || status == 409 || status == 500)
        return make_folders(http, path, error) && http_demand(http, &request, error);
    return request_succeeded(&request) || http_refuse(http, &request, error);
}

static gboolean write_claim(Store *store, GError **error)
{
    Server *server = store->state;
    const char *draft = store_new_path(store);
    const char *claim = arena_take(store->arena, g_uuid_string_random());
    if (!file_write(draft, claim, error) || !upload(store, CLAIM_FILE, draft, error))
        return FALSE;
    /* An earlier publisher's last request ends meanwhile. And clients tell a changed file by its
     * time, in whole seconds. */
    g_usleep(G_USEC_PER_SEC);
    const char *seen = server->ledger_seen;
    const char *ledger = NULL;
    if (!get(store, LEDGER_FILE, &ledger, error))
        return FALSE;
    if (!text_is(seen, server->ledger_seen)) {
        server->ledger_seen = seen;
        return fail_claim_lost(store, error);
    }
    server->claim = claim;
    return TRUE;
}

static gboolean ensure_claim(Store *store, GError **error)
{
    const Server *server = store->state;
    return (server->claim || write_claim(store, error)) && check_claim(store, error);
}

static gboolean put(Store *store, const char *path, const char *local, GError **error)
{
    return ensure_claim(store, error) && upload(store, path, local, error);
}

static gboolean remove_file(Store *store, const char *path, GError **error)
{
    Request request = {"DELETE", path, .may_repeat = check_claim, .data = store};
    return ensure_claim(store, error) &&
           http_demand(((Server *)store->state)->http, &request, error);
}

/* Without a pause between them: until the last is there, they do not fit together. */
static gboolean swap(Store *store, const StoreSwitch *change, GError **error)
{
    if (!ensure_claim(store, error))
        return FALSE;
    FOR_EACH (const Pair, entry, change->entries) {
        g_autofree char *path = path_join(change->folder, entry->name);
        if (!upload(store, path, entry->text, error))
            return FALSE;
    }
    return TRUE;
}

const StoreKind http_store = {open_server, get, measure, put, remove_file, swap};
