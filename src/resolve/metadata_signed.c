/* Fetches the top of a repository's metadata, and checks its signature. */

#include "base/files.h"
#include "base/text.h"
#include "fetch/signature.h"
#include "resolve/metadata.h"

enum { RETRY_MICROSECONDS = 500000 };

static gboolean accept_unsigned(const MetadataRequest *request, const Download *signature,
                                const GError *cause, GError **error)
{
    const Repo *repo = request->repo;
    gboolean is_deb = distro_is_deb(request->distro);
    if (!signature->is_absent)
        return fail(error, cause->code, "%s", cause->message);
    /* A deb has no signature of its own to rely on. */
    if (repo->may_be_unsigned && !is_deb)
        return TRUE;
    error_set(error, ERROR_STEP, "the metadata of the repository %s is not signed: %s", repo->name,
              cause->message);
    if (is_deb)
        error_advise(error, "To trust it anyway, add --allow-unsigned %s.", repo->name);
    else
        error_advise(error, "To rely on the packages' own signatures, give it "
                            "'allow-unsigned-metadata: true' in the distro's or the site's file.");
    return FALSE;
}

/* A closed release, such as Leap 15.6, is never signed again when its key expires. zypper takes its
 * metadata, and rpm its packages. apt does not, and a deb has no signature of its own. */
static gboolean check_signature(const MetadataRequest *request, const char *path,
                                const char *signature, const char *what, GError **error)
{
    if (distro_is_deb(request->distro))
        return signature_check(path, signature, request->keys, request->scratch, what, error);
    return signature_check_as_signed(path, signature, request->keys, request->scratch, what, error);
}

gboolean metadata_fetch_signed(const MetadataRequest *request, const Download *file,
                               const char *suffix, Metadata *metadata, GError **error)
{
    const Fetcher *fetcher = request->fetcher;
    const Repo *repo = request->repo;
    g_autofree char *name = g_strconcat(file->name, suffix, NULL);
    g_autofree char *what = g_strdup_printf("%s of the repository %s", file->name, repo->name);
    g_autofree char *path = path_join(request->scratch, "top");
    g_autofree char *signature_path = path_join(request->scratch, "signature");
    Download top = *file;
    Download signature = repo_download(fetcher->arena, repo, name, NULL);
    signature.mirror = file->mirror;
    /* The mirror may have been updated between the two requests, so they are made twice. */
    for (gboolean is_last = FALSE;; is_last = TRUE) {
        g_autoptr(GError) cause = NULL;
        metadata->is_signed = FALSE;
        if (!fetch_fresh(fetcher, &top, path, error) ||
            !(metadata->top = arena_take(fetcher->arena, file_read(path, NULL, error))))
            return FALSE;
        if (repo->skips_signatures)
            return TRUE;
        if (!fetch_fresh(fetcher, &signature, signature_path, &cause))
            return accept_unsigned(request, &signature, cause, error);
        metadata->is_signed =
            check_signature(request, path, signature_path, what, is_last ? error : NULL);
        if (metadata->is_signed || is_last)
            return metadata->is_signed;
        g_usleep(RETRY_MICROSECONDS);
    }
}
