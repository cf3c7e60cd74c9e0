#include "resolve/metadata.h"

#include "base/files.h"

#define Repo SolvRepo
#include <solv/solv_xfopen.h>
#undef Repo

gboolean metadata_parse(const MetadataRequest *request, const char *path, const char *sha256,
                        MetadataParser parse, SolvRepo *into, GError **error)
{
    Download download = repo_download(request->fetcher->arena, request->repo, path, sha256);
    g_autoptr(GPtrArray) downloads = g_ptr_array_new();
    g_ptr_array_add(downloads, &download);
    if (!fetch_all(request->fetcher, downloads, NULL, error))
        return FALSE;
    if (solv_xfopen_iscompressed(path) < 0)
        return fail(error, ERROR_INPUT,
                    "this host's libsolv cannot decompress %s of the repository %s\nBuild on "
                    "another host, or use a mirror whose metadata is compressed with gzip.",
                    path, request->repo->name);
    FILE *raw = fopen(download.path, "rbe");
    FILE *file = raw ? solv_xfopen_fd(path, dup(fileno(raw)), "r") : NULL;
    gboolean is_read = file && parse(into, file) == 0;
    if (file)
        fclose(file);
    if (raw)
        fclose(raw);
    return is_read || fail(error, ERROR_STEP, "cannot read %s\nRemove %s, and try again.", path,
                           download.path);
}
