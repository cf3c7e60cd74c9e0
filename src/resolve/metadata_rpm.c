/* repomd.xml pins the other metadata by checksum, and that pins the packages. Where it is not
 * signed, trust rests on each package's own signature, which root/ checks in any case. */

#include "base/events.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "fetch/signature.h"
#include "resolve/metadata.h"

#ifdef LIBSOLVEXT_FEATURE_RPMMD

#include <string.h>

#define Repo SolvRepo
#include <solv/repo_repomdxml.h>
#include <solv/repo_rpmmd.h>
#undef Repo

#define REPOMD "repodata/repomd.xml"

enum { RETRY_MICROSECONDS = 500000 };

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dataiterator, dataiterator_free)

static gboolean accept_unsigned(const Repo *repo, const GError *cause, GError **error)
{
    /* Some servers answer "forbidden" for a missing file, which counts as unreachable. */
    if (repo->may_be_unsigned && cause->code != ERROR_INTERRUPTED) {
        event_note("the repository %s does not sign its metadata; each package's own signature is "
                   "checked",
                   repo->name);
        return TRUE;
    }
    if (cause->code != ERROR_STEP)
        return fail(error, cause->code, "%s", cause->message);
    return fail(error, ERROR_STEP,
                "the metadata of the repository %s is not signed: %s\nTo rely on the packages' own "
                "signatures, give it 'allow-unsigned-metadata: true' in the distro's file.",
                repo->name, cause->message);
}

static gboolean fetch_repomd(const MetadataRequest *request, const char *path, gboolean may_retry,
                             GError **error)
{
    const Repo *repo = request->repo;
    Download repomd = repo_download(request->fetcher->arena, repo, REPOMD, NULL);
    Download signature = repo_download(request->fetcher->arena, repo, REPOMD ".asc", NULL);
    g_autofree char *signature_path = g_strconcat(path, ".asc", NULL);
    g_autofree char *what = g_strdup_printf(REPOMD " of the repository %s", repo->name);
    g_autoptr(GError) cause = NULL;
    if (!fetch_fresh(request->fetcher, &repomd, path, error))
        return FALSE;
    if (!fetch_fresh(request->fetcher, &signature, signature_path, &cause))
        return accept_unsigned(repo, cause, error);
    if (signature_check(path, signature_path, request->keys, request->scratch, what,
                        may_retry ? NULL : error))
        return TRUE;
    if (!may_retry)
        return FALSE;
    /* The mirror may have been updated between the two requests. */
    g_usleep(RETRY_MICROSECONDS);
    return fetch_repomd(request, path, FALSE, error);
}

/* `type` is repomd.xml's name for the file. */
static gboolean read_listed(const MetadataRequest *request, const char *type, MetadataParser parse,
                            SolvRepo *into, GError **error)
{
    Pool *pool = into->pool;
    g_auto(Dataiterator) entry;
    dataiterator_init(&entry, pool, into, SOLVID_META, REPOSITORY_REPOMD_TYPE, type, SEARCH_STRING);
    dataiterator_prepend_keyname(&entry, REPOSITORY_REPOMD);
    g_autofree char *path = NULL;
    g_autofree char *sum = NULL;
    Id sum_type = 0;
    if (dataiterator_step(&entry)) {
        dataiterator_setpos_parent(&entry);
        path = g_strdup(pool_lookup_str(pool, SOLVID_POS, REPOSITORY_REPOMD_LOCATION));
        sum =
            g_strdup(pool_lookup_checksum(pool, SOLVID_POS, REPOSITORY_REPOMD_CHECKSUM, &sum_type));
    }
    if (!path || sum_type != REPOKEY_TYPE_SHA256)
        return fail(error, ERROR_STEP,
                    REPOMD " of the repository %s lists no '%s' with a SHA-256\nCheck that the "
                           "mirror serves the file itself, and has its metadata made with SHA-256 "
                           "checksums.",
                    request->repo->name, type);
    return metadata_parse(request, path, sum, parse, into, error);
}

static gboolean read_repomd(const Repo *repo, const char *path, SolvRepo *into, GError **error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail_errno(error, "cannot read %s", path);
    gboolean is_read = repo_add_repomdxml(into, file, 0) == 0;
    fclose(file);
    return is_read || fail(error, ERROR_STEP,
                           "cannot read " REPOMD " of the repository %s: %s\nCheck that the mirror "
                           "serves the file itself, not a login page.",
                           repo->name, pool_errstr(into->pool));
}

static int parse_primary(SolvRepo *into, FILE *file)
{
    return repo_add_rpmmd(into, file, NULL, 0);
}

static int parse_filelists(SolvRepo *into, FILE *file)
{
    return repo_add_rpmmd(into, file, NULL, REPO_EXTEND_SOLVABLES | REPO_LOCALPOOL);
}

static void skip_releases(const GPtrArray *globs, SolvRepo *repo)
{
    for (Id id = repo->start; id < repo->end; id++) {
        const Solvable *solvable = pool_id2solvable(repo->pool, id);
        const char *dash = strrchr(pool_id2str(repo->pool, solvable->evr), '-');
        if (solvable->repo == repo && dash && globs_match(globs, dash + 1))
            repo_free_solvable(repo, id, 0);
    }
}

gboolean metadata_read_rpm(const MetadataRequest *request, SolvRepo *into, GError **error)
{
    g_autofree char *path = path_join(request->scratch, "repomd.xml");
    if (!fetch_repomd(request, path, TRUE, error) ||
        !read_repomd(request->repo, path, into, error) ||
        !read_listed(request, "primary", parse_primary, into, error))
        return FALSE;
    skip_releases(request->distro->skipped_releases, into);
    return TRUE;
}

gboolean metadata_read_rpm_files(const MetadataRequest *request, SolvRepo *into, GError **error)
{
    return read_listed(request, "filelists", parse_filelists, into, error);
}

#else

gboolean metadata_read_rpm(const MetadataRequest *request, SolvRepo *into G_GNUC_UNUSED,
                           GError **error)
{
    return fail(error, ERROR_INPUT,
                "this host's libsolv cannot read %s's metadata\nBuild on another host, or add "
                "--root portable.",
                request->distro->name);
}

gboolean metadata_read_rpm_files(const MetadataRequest *request, SolvRepo *into, GError **error)
{
    return metadata_read_rpm(request, into, error);
}

#endif
