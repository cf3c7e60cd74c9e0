/* The hosted yum and apt repositories of Artifactory and Nexus, which make their own metadata. */

#include "base/digest.h"
#include "base/error.h"
#include "base/events.h"
#include "base/files.h"
#include "base/list.h"
#include "base/process.h"
#include "base/text.h"
#include "base/tree.h"
#include "pack/package.h"
#include "publish/gate.h"
#include "publish/http.h"
#include "publish/incoming.h"
#include "publish/publish.h"
#include "root/rpm_tool.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Http *http;
    gboolean is_nexus;
    const char *work;
} Host;

typedef struct {
    const char *path; /* where the server keeps it */
    const IncomingPackage *package;
    const PublishedBuild *build;
    const char *copy;
} Upload;

static gboolean choose_product(Host *host, const char *url, const char *product, GError **error)
{
    if (!store_is_remote(url))
        return fail(error, ERROR_INPUT,
                    "--packages-only is for a server's hosted repository\nGive --repo its URL, or "
                    "leave the option out.");
    if (!product)
        product = strstr(url, "/artifactory/")  ? "artifactory"
                  : strstr(url, "/repository/") ? "nexus"
                                                : NULL;
    host->is_nexus = text_is(product, "nexus");
    return host->is_nexus || text_is(product, "artifactory") ||
           fail(error, ERROR_INPUT,
                "it is not known which product serves %s\nAdd --server artifactory or --server "
                "nexus.",
                url);
}

static gboolean check_kinds(const Host *host, const GPtrArray *all, GError **error)
{
    const PublishedBuild *first = ((const Incoming *)list_item(all, 0))->build;
    FOR_EACH (const Incoming, incoming, all) {
        const PublishedBuild *build = incoming->build;
        if (!text_is(build->format, first->format) ||
            (host->is_nexus && build_is_deb(build) && !text_is(build->distro, first->distro)))
            return fail(
                error, ERROR_INPUT,
                "one hosted repository cannot hold both %s and %s\nPublish each to its own.",
                first->distro, build->distro);
    }
    return TRUE;
}

static const char *path_on_server(const Host *host, const PublishedBuild *build,
                                  const PublishedPackage *package)
{
    if (!build_is_deb(build))
        return package->file.path;
    const char *file = strrchr(package->file.path, '/') + 1;
    return host->is_nexus
               ? arena_printf(host->arena, "pool/%c/%s/%s", package->name[0], package->name, file)
               : arena_printf(host->arena, "pool/%s/%s", build->distro, file);
}

/* What signing does not change. An RPM's header has the checksum of its payload. */
static char *identify(const Host *host, const Upload *upload, const char *path, GError **error)
{
    if (!upload->package->published.built_with)
        return package_payload_hash(path, error);
    if (build_is_deb(upload->build))
        return file_sha256(path, error);
    g_autoptr(GPtrArray) argv = rpm_command_new("rpm", host->work);
    g_autofree char *absolute = path_absolute(path);
    strings_add(argv, "--query", "--package", "--nosignature", "--nomanifest", "--queryformat",
                "%{SHA256HEADER}", absolute, NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    return rpm_require(error) && process_run(&(Process){.argv = argv, .output = output}, error)
               ? g_strdup(output->str)
               : NULL;
}

static gboolean check_same(const Host *host, const Upload *upload, const char *other,
                           GError **error)
{
    g_autofree char *ours = identify(host, upload, upload->package->source, error);
    g_autofree char *theirs = ours ? identify(host, upload, other, NULL) : NULL;
    const PublishedPackage *package = &upload->package->published;
    return ours &&
           (text_is(ours, theirs) ||
            fail(error, ERROR_STEP,
                 "%s is already published, with other contents than %s\nThis repository has "
                 "no ledger, so a build knows only the releases in --out. Build again with "
                 "--release %s=N, where N is above the server's releases. Then build and "
                 "publish each stack that shares it, with the same --out.\nTo have both "
                 "side by side, build with --variant TAG.",
                 upload->path, upload->package->source,
                 package_owner_of(package->name, package->component)));
}

/* Whether it starts as an ar archive or an RPM does. */
static gboolean is_package(const char *path)
{
    char start[4] = "";
    g_autoptr(FILE) file = fopen(path, "rbe");
    return file && fread(start, sizeof start, 1, file) == 1 &&
           (!memcmp(start, "!<ar", sizeof start) ||
            !memcmp(start, "\xed\xab\xee\xdb", sizeof start));
}

/* Adds it to `uploads` or to `unchanged`. */
static gboolean sort_package(const Host *host, Upload *upload, GPtrArray *uploads,
                             GPtrArray *unchanged, GError **error)
{
    const Upload *same = list_find(uploads, upload->path);
    if (same)
        return check_same(host, upload, same->package->source, error);
    g_autofree char *theirs = path_join(host->work, "theirs");
    Request request = {"GET", upload->path, .download = theirs};
    if (!http_demand(host->http, &request, error))
        return FALSE;
    if (!request_succeeded(&request)) {
        g_ptr_array_add(uploads, upload);
        return TRUE;
    }
    if (!is_package(theirs))
        return fail(
            error, ERROR_STEP,
            "the server's answer for %s is not a package\nCheck that no proxy answers in its "
            "place, to ask for a sign-in. If the file is damaged, delete it on the server.",
            upload->path);
    strings_add_once(unchanged, upload->path);
    return check_same(host, upload, theirs, error);
}

static gboolean sort_all(const Host *host, const GPtrArray *all, GPtrArray *uploads,
                         GPtrArray *unchanged, GError **error)
{
    FOR_EACH (const Incoming, incoming, all) {
        FOR_EACH (const IncomingPackage, package, incoming->packages) {
            Upload *upload = arena_new0(host->arena, Upload);
            *upload = (Upload){path_on_server(host, incoming->build, &package->published), package,
                               incoming->build, NULL};
            if (!sort_package(host, upload, uploads, unchanged, error))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean send_package(const Host *host, const Upload *upload, GError **error)
{
    g_autofree char *sha256 = file_sha256(upload->copy, error);
    g_autofree char *checksum = g_strconcat("X-Checksum-Sha256: ", sha256, NULL);
    g_autofree char *architecture = text_capture(upload->path, "_([a-z0-9]+)\\.deb$");
    Request request = {"PUT", upload->path, .upload = upload->copy, .header = checksum};
    if (architecture && host->is_nexus)
        request = (Request){"POST", "", .upload = upload->copy,
                            .header = "Content-Type: multipart/form-data"};
    else if (architecture)
        request.path = arena_printf(host->arena,
                                    "%s;deb.distribution=%s;deb.component=main;deb.architecture=%s",
                                    upload->path, upload->build->distro, architecture);
    request.stored_at = upload->path;
    return sha256 && http_demand(host->http, &request, error);
}

/* The server may index at any moment, so each package follows those that it requires. */
static gboolean send_all(const Host *host, const Signer *signer, const GPtrArray *uploads,
                         GError **error)
{
    g_autoptr(GPtrArray) copies = strings_new();
    FOR_EACH (Upload, upload, uploads) {
        g_autofree char *stem = g_strdup_printf("%s/%u", host->work, upload_index);
        if (!(upload->copy = incoming_copy(host->arena, upload->package, stem, error)))
            return FALSE;
        strings_add(copies, upload->copy, NULL);
    }
    if (signer && !signer_sign_rpms(signer, copies, signer->time, host->work, error))
        return FALSE;
    FOR_EACH (const Upload, upload, uploads) {
        event_emit(EVENT_STARTED, upload->path, NULL);
        if (!event_finish(upload->path, send_package(host, upload, error)))
            return FALSE;
    }
    return TRUE;
}

/* Debs carry no signatures: the server signs its metadata with a key of its own. */
static gboolean open_key(const PublishOptions *options, const GPtrArray *all, const Signer **signer,
                         GError **error)
{
    if (options->is_unsigned || build_is_deb(((const Incoming *)list_item(all, 0))->build))
        return TRUE;
    if (!options->key)
        return fail(error, ERROR_INPUT, NO_KEY_GIVEN);
    *signer = signer_open(options->catalog->arena, options->key, error);
    return *signer && incoming_check_key(all, *signer, options->catalog, error);
}

static gboolean verify_new(const PublishOptions *options, const GPtrArray *unverified,
                           const GPtrArray *uploads, GError **error)
{
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (const Upload, upload, uploads)
        g_hash_table_add(ids, build_id(upload->build));
    return gate_verify(options, unverified, ids, error);
}

Json *publish_packages_only(const PublishOptions *options, const char *product,
                            const GPtrArray *results, GError **error)
{
    Arena *arena = options->catalog->arena;
    Host host = {.arena = arena};
    const Signer *signer = NULL;
    const GPtrArray *all = choose_product(&host, options->repo, product, error)
                               ? incoming_read_all(arena, results, error)
                               : NULL;
    const GPtrArray *unverified = all ? gate_check(options, all, error) : NULL;
    if (!unverified || !check_kinds(&host, all, error) || !open_key(options, all, &signer, error) ||
        !(host.http = http_new(arena, options->repo, error)))
        return NULL;
    g_autoptr(Scratch) work = scratch_new(g_get_tmp_dir(), error);
    g_autoptr(GPtrArray) uploads = g_ptr_array_new();
    g_autoptr(GPtrArray) unchanged = strings_new();
    host.work = work;
    if (!work || !sort_all(&host, all, uploads, unchanged, error) ||
        !verify_new(options, unverified, uploads, error) ||
        (!options->is_dry_run && !send_all(&host, signer, uploads, error)))
        return NULL;
    Json *outcome = json_object_new_object();
    g_autoptr(GPtrArray) uploaded = list_names(uploads);
    json_set_strings(outcome, "uploaded", uploaded);
    json_set_strings(outcome, "unchanged", unchanged);
    return outcome;
}
