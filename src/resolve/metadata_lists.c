/* The lists of a repository: fetched, decompressed, and cached in libsolv's own form. */

#include "base/digest.h"
#include "base/text.h"
#include "base/tree.h"
#include "cache/cache.h"
#include "fetch/compression.h"
#include "resolve/metadata.h"

#include <string.h>

/* Raise it when a parser or the filter would give another file. */
enum { SOLV_FORMAT = 2 };

static const char *fetch_list(const Fetcher *fetcher, const Repo *repo, const MetadataList *list,
                              GError **error)
{
    const char *path = list->lasting_path ? list->lasting_path : list->path;
    Download download = repo_download(fetcher->arena, repo, path, list->checksum);
    g_autoptr(GPtrArray) downloads = g_ptr_array_new();
    g_ptr_array_add(downloads, &download);
    if (fetch_all(fetcher, downloads, NULL, error))
        return download.path;
    if (!list->lasting_path || !download.is_absent)
        return NULL;
    /* Not every mirroring tool copies the lasting names. */
    g_clear_error(error);
    download = repo_download(fetcher->arena, repo, list->path, list->checksum);
    return fetch_all(fetcher, downloads, NULL, error) ? download.path : NULL;
}

static gboolean parse_list(const Fetcher *fetcher, const Repo *repo, const MetadataList *list,
                           SolvRepo *into, GError **error)
{
    const char *path = fetch_list(fetcher, repo, list, error);
    if (!path)
        return FALSE;
    g_autoptr(Decompressor) decompressor = archive_read_new();
    g_autoptr(FILE) file = decompressor_open(decompressor, path);
    if (file && list->parse(into, file) == 0 && !ferror(file))
        return TRUE;
    const char *cause =
        !file || ferror(file) ? archive_error_string(decompressor) : pool_errstr(into->pool);
    return fail(error, ERROR_STEP,
                "cannot read %s of the repository %s: %s\nIts checksum is right, so the repository "
                "itself has the damaged file. Try again later with --refresh, or name another "
                "mirror with --mirror %s=URL.",
                list->path, repo->name, cause ? cause : "it is cut short", repo->name);
}

/* Half of a list is prose, which would only slow down loading. */
static int filter_key(SolvRepo *repo, Repokey *key, void *data)
{
    static const Id wanted[] = {SOLVABLE_CHECKSUM,  SOLVABLE_DOWNLOADSIZE, SOLVABLE_FILELIST,
                                SOLVABLE_MEDIABASE, SOLVABLE_MEDIADIR,     SOLVABLE_MEDIAFILE};
    gboolean is_wanted = key->name <= SOLVABLE_ENHANCES || key->name >= ID_NUM_INTERNAL;
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
        is_wanted = is_wanted || key->name == wanted[i];
    return is_wanted ? repo_write_stdkeyfilter(repo, key, data) : KEY_STORAGE_DROPPED;
}

static gboolean write_solv(SolvRepo *parsed, const char *path, GError **error)
{
    FILE *file = fopen(path, "wbe");
    if (!file)
        return fail_errno(error, "cannot write %s", path);
    Repowriter *writer = repowriter_create(parsed);
    repowriter_set_keyfilter(writer, filter_key, NULL);
    gboolean is_written = repowriter_write(writer, file) == 0;
    repowriter_free(writer);
    return (fclose(file) == 0 && is_written) || fail_errno(error, "cannot write %s", path);
}

/* libsolv does not notice every kind of damage, so a checksum lies beside the file. */
static gboolean keep_solv(const char *cache, SolvRepo *parsed, const char *path, GError **error)
{
    g_autoptr(Scratch) scratch = cache_scratch(cache, error);
    g_autofree char *draft = scratch ? path_join(scratch, "draft.solv") : NULL;
    g_autofree char *sum =
        draft && write_solv(parsed, draft, error) ? file_sha256(draft, error) : NULL;
    g_autofree char *sum_path = g_strconcat(path, ".sha256", NULL);
    return sum && file_write(sum_path, sum, error) && file_move(draft, path, error);
}

static gboolean is_sound(const char *path)
{
    g_autofree char *sum_path = g_strconcat(path, ".sha256", NULL);
    g_autofree char *recorded = file_read(sum_path, NULL, NULL);
    g_autofree char *sum = recorded ? file_sha256(path, NULL) : NULL;
    return sum && text_is(sum, recorded);
}

static char *solv_path(const char *cache, const MetadataList *list, const MetadataList *extension)
{
    g_autoptr(Digest) digest = digest_new();
    digest_add_number(digest, SOLV_FORMAT);
    digest_add(digest, solv_version);
    digest_add(digest, list->checksum);
    digest_add(digest, extension ? extension->checksum : NULL);
    g_autofree char *key = digest_key(digest);
    g_autofree char *name = g_strconcat(key, ".solv", NULL);
    return cache_path(cache, "metadata", name);
}

gboolean metadata_load(const Fetcher *fetcher, const Repo *repo, const MetadataList *list,
                       const MetadataList *extension, SolvRepo *into, GError **error)
{
    g_autofree char *path = solv_path(fetcher->cache, list, extension);
    /* The first run also solves from the written file, so it chooses as all later ones will. */
    if (!is_sound(path)) {
        g_autoptr(Pool) pool = pool_create();
        pool_setdisttype(pool, into->pool->disttype);
        SolvRepo *parsed = repo_create(pool, repo->name);
        if (!parse_list(fetcher, repo, list, parsed, error) ||
            (extension && !parse_list(fetcher, repo, extension, parsed, error)) ||
            !keep_solv(fetcher->cache, parsed, path, error))
            return FALSE;
    }
    g_autoptr(FILE) file = fopen(path, "rbe");
    if (!file)
        return fail_errno(error, "cannot read %s", path);
    return repo_add_solv(into, file, 0) == 0 ||
           fail(error, ERROR_STEP, "cannot read %s: %s\nRemove it, and try again.", path,
                pool_errstr(into->pool));
}
