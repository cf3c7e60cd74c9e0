#include "base/events.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "fetch/signature.h"
#include "resolve/metadata.h"

#ifdef LIBSOLVEXT_FEATURE_DEBIAN

#include <curl/curl.h>

#define Repo SolvRepo
#include <solv/repo_deb.h>
#undef Repo

static char *read_release(const MetadataRequest *request, GError **error)
{
    const Repo *repo = request->repo;
    g_autofree char *name = g_strdup_printf("dists/%s/InRelease", repo->suite);
    g_autofree char *path = path_join(request->scratch, "InRelease");
    g_autofree char *what = g_strdup_printf("%s of the repository %s", name, repo->name);
    Download download = repo_download(request->fetcher->arena, repo, name, NULL);
    if (!fetch_fresh(request->fetcher, &download, path, error))
        return NULL;
    g_autofree char *release = signature_open(path, request->keys, request->scratch, what, error);
    if (!release)
        return NULL;
    /* One key signs several suites, so a good signature alone does not say which this is. */
    g_autofree char *codename = text_capture(release, "^Codename: *(\\S+)");
    g_autofree char *suite = text_capture(release, "^Suite: *(\\S+)");
    if (!text_is(codename, repo->suite) && !text_is(suite, repo->suite))
        return fail_null(error, ERROR_STEP, "%s describes another suite, '%s'\n%s", what,
                         codename ? codename : "", download.advice);
    g_autofree char *expiry = text_capture(release, "^Valid-Until: *(.*)");
    if (expiry && curl_getdate(expiry, NULL) < time(NULL))
        event_note("%s expired on %s: the mirror is out of date", what, expiry);
    return g_steal_pointer(&release);
}

static char *listed_sha256(const char *release, const char *name)
{
    g_autofree char *quoted = g_regex_escape_string(name, -1);
    g_autofree char *regex = g_strdup_printf("^ ([0-9a-f]{64}) +[0-9]+ %s$", quoted);
    return text_capture(release, regex);
}

static int parse_packages(SolvRepo *into, FILE *file)
{
    return repo_add_debpackages(into, file, 0);
}

static gboolean read_component(const MetadataRequest *request, const char *release,
                               const char *component, SolvRepo *into, GError **error)
{
    static const char *const suffixes[] = {".xz", ".gz", ""};
    const char *architecture = distro_architecture(request->distro);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *name =
            g_strdup_printf("%s/binary-%s/Packages%s", component, architecture, suffixes[i]);
        g_autofree char *sha256 = listed_sha256(release, name);
        g_autofree char *path = path_join("dists", request->repo->suite, name);
        if (sha256)
            return metadata_parse(request, path, sha256, parse_packages, into, error);
    }
    return fail(
        error, ERROR_STEP,
        "the repository %s has no '%s' for %s\nCheck its 'components' in the distro's file.",
        request->repo->name, component, architecture);
}

gboolean metadata_read_apt(const MetadataRequest *request, SolvRepo *into, GError **error)
{
    const Repo *repo = request->repo;
    if (!repo->suite || repo->components->len == 0)
        return fail(error, ERROR_INPUT,
                    "the repository %s lacks 'suite' or 'components'\nAdd them in %s's file.",
                    repo->name, request->distro->name);
    g_autofree char *release = read_release(request, error);
    if (!release)
        return FALSE;
    FOR_EACH (const char, component, repo->components)
        if (!read_component(request, release, component, into, error))
            return FALSE;
    return TRUE;
}

#else

gboolean metadata_read_apt(const MetadataRequest *request, SolvRepo *into G_GNUC_UNUSED,
                           GError **error)
{
    return fail(error, ERROR_INPUT,
                "this host's libsolv cannot read %s's indexes\nBuild on another host; for a GPU "
                "SDK, --gpu-sdk DIR also does.",
                request->distro->name);
}

#endif
