#include "fetch/login.h"

#include "base/error.h"
#include "base/files.h"
#include "base/input.h"
#include "base/list.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>

gboolean login_is_for(const char *own_url, const char *url)
{
    static const char *const origin = "\\A((?i:https?)://[^/?#]+)";
    g_autofree char *own = text_capture(own_url, origin);
    g_autofree char *other = text_capture(url, origin);
    return own && other && g_ascii_strcasecmp(own, other) == 0;
}

gboolean login_is_needed(const Repo *repo, const char *url)
{
    return (repo->client_certificate || repo->ca_certificate || repo->credentials) &&
           login_is_for(repo->url, url);
}

static gint64 time_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtime : 0;
}

static int compare_ages(gconstpointer left, gconstpointer right)
{
    gint64 difference = time_of(*(const char *const *)right) - time_of(*(const char *const *)left);
    return (difference > 0) - (difference < 0);
}

/* Newest first: a renewed certificate may lie beside the one that it replaces. */
static GPtrArray *find_files(const char *pattern)
{
    GPtrArray *paths = paths_matching(pattern);
    g_ptr_array_sort(paths, compare_ages);
    return paths;
}

/* `path` is what `pattern` has found, if anything. */
static gboolean check_readable(const Repo *repo, const char *what, const char *pattern,
                               const char *path, GError **error)
{
    if (path && access(path, R_OK) == 0)
        return TRUE;
    return fail(error, ERROR_MIRROR_UNREACHABLE,
                "the repository %s needs %s, but %s: %s\nBuild on a host that is registered with "
                "the vendor, as a user who may read that file.\nOr name a mirror that needs no "
                "subscription with --mirror %s=URL, or add --root portable.",
                repo->name, what, path ? path : pattern, g_strerror(path ? errno : ENOENT),
                repo->name);
}

static gboolean find_one(Arena *arena, const Repo *repo, const char *what, const char *pattern,
                         const char **path, GError **error)
{
    g_autoptr(GPtrArray) paths = find_files(pattern);
    *path = arena_copy(arena, list_item(paths, 0));
    return !pattern || check_readable(repo, what, pattern, *path, error);
}

/* subscription-manager writes SERIAL.pem and SERIAL-key.pem, and one glob finds both. */
static gboolean find_certificate(Arena *arena, const Repo *repo, Login *login, GError **error)
{
    g_autoptr(GPtrArray) certificates = find_files(repo->client_certificate);
    g_autoptr(GPtrArray) keys = find_files(repo->client_key);
    FOR_EACH (const char, path, certificates) {
        if (g_str_has_suffix(path, "-key.pem") || login->key)
            continue;
        g_autofree char *stem = text_capture(path, "\\A(.*)\\.pem\\z");
        g_autofree char *partner = g_strconcat(stem ? stem : path, "-key.pem", NULL);
        if (repo->client_key ? strings_contain(keys, partner) : path_exists(partner))
            login->key = arena_copy(arena, partner);
        if (login->key || !login->certificate)
            login->certificate = arena_copy(arena, path);
    }
    if (!login->key)
        login->key = arena_copy(arena, list_item(keys, 0));
    /* With no key named or found, the certificate's own file contains the key. */
    return check_readable(repo, "a client certificate", repo->client_certificate,
                          login->certificate, error) &&
           ((!repo->client_key && !login->key) ||
            check_readable(repo, "its client certificate's key", repo->client_key, login->key,
                           error));
}

static gboolean read_credentials(Arena *arena, Login *login, GError **error)
{
    g_autofree char *text = input_read_text(login->credentials, error);
    if (!text)
        return FALSE;
    login->user = arena_take(arena, text_capture(text, "^\\h*username\\h*=\\h*(.*\\S)"));
    login->password = arena_take(arena, text_capture(text, "^\\h*password\\h*=\\h*(.*\\S)"));
    return (login->user && login->password) ||
           fail(error, ERROR_INPUT,
                "%s contains no login\nLike zypper's credentials file, it must have the lines "
                "username=NAME and password=PASSWORD.",
                login->credentials);
}

const Login *login_read(Arena *arena, const Repo *repo, GError **error)
{
    Login *login = arena_new0(arena, Login);
    login->url = repo->url;
    gboolean is_read =
        (!repo->client_certificate || find_certificate(arena, repo, login, error)) &&
        find_one(arena, repo, "its server's CA certificate", repo->ca_certificate,
                 &login->authority, error) &&
        find_one(arena, repo, "a login", repo->credentials, &login->credentials, error) &&
        (!login->credentials || read_credentials(arena, login, error));
    return is_read ? login : NULL;
}
