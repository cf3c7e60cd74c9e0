#include "base/text.h"

#include "base/list.h"

#include <fnmatch.h>
#include <rpm/rpmlib.h>
#include <string.h>

enum { MOST_NAMES_LISTED = 30 };

const GRegex *regex_for(const char *pattern, GRegexCompileFlags flags)
{
    static GMutex mutex;
    static GHashTable *compiled;
    g_autofree char *key = g_strdup_printf("%x %s", flags, pattern);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&mutex);
    if (!compiled)
        compiled = g_hash_table_new(g_str_hash, g_str_equal);
    GRegex *regex = g_hash_table_lookup(compiled, key);
    if (!regex && (regex = g_regex_new(pattern, flags | G_REGEX_RAW, 0, NULL)))
        g_hash_table_insert(compiled, g_steal_pointer(&key), regex);
    return regex;
}

gboolean text_matches(const char *text, const char *regex)
{
    const GRegex *compiled = regex_for(regex, G_REGEX_DOLLAR_ENDONLY);
    return compiled && g_regex_match(compiled, text, 0, NULL);
}

char *text_capture(const char *text, const char *regex)
{
    const GRegex *compiled = regex_for(regex, G_REGEX_MULTILINE);
    g_autoptr(GMatchInfo) match = NULL;
    if (!compiled || !g_regex_match(compiled, text, 0, &match))
        return NULL;
    return g_match_info_fetch(match, 1);
}

static char *substitute(const char *text, const char *regex, const char *replacement)
{
    return g_regex_replace(regex_for(regex, 0), text, -1, 0, replacement, 0, NULL);
}

char *text_replace(const char *text, const char *old, const char *new)
{
    g_auto(GStrv) pieces = g_strsplit(text, old, -1);
    return g_strjoinv(new, pieces);
}

char *url_without_login(const char *url)
{
    /* People leave a password's slashes unescaped; digits before the first one are a port. */
    return substitute(url, "://(?:[^/\\s]*|[^/\\s:\\[]*:(?![0-9]+/)\\S*)@", "://");
}

char *text_redact(const char *text)
{
    if (!strstr(text, "://") || !strpbrk(text, "@?"))
        return g_strdup(text);
    g_autofree char *without_user = url_without_login(text);
    return substitute(without_user, "(://[^\\s?]*)\\?[^\\s'\"]*[^\\s'\":,.]", "\\1");
}

char *url_join(const char *url, const char *path)
{
    size_t length = strcspn(url, "?");
    g_autofree char *folder = g_strndup(url, length);
    g_autofree char *joined = g_build_path("/", folder, path, NULL);
    return g_strconcat(joined, url + length, NULL);
}

char *url_for_pasting(const char *url)
{
    g_autofree char *trimmed = substitute(url, "/+$", "");
    return g_uri_escape_string(trimmed, "/:%+,=[]", FALSE);
}

char *text_size(gint64 bytes)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB"};
    double size = (double)bytes / 1000;
    size_t unit = 0;
    for (; size >= 1000 && unit < G_N_ELEMENTS(units) - 1; unit++)
        size /= 1000;
    return g_strdup_printf("%.1f %s", size, units[unit]);
}

static size_t edit_distance(const char *left, const char *right)
{
    size_t length = strlen(right);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; left[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t changed = diagonal + (g_ascii_tolower(left[i]) != g_ascii_tolower(right[j - 1]));
            size_t inserted = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(changed, inserted);
        }
    }
    return row[length];
}

char *text_suggest(const char *wrong, const GPtrArray *known)
{
    const char *nearest = NULL;
    size_t length = strlen(wrong);
    size_t best = MAX(2, length / 3) + 1;
    FOR_EACH (const char, name, known) {
        /* That far apart in length, they need not be compared. */
        size_t distance = length >= strlen(name) + best ? best : edit_distance(wrong, name);
        if (distance < best) {
            best = distance;
            nearest = name;
        }
    }
    GString *advice = g_string_new(NULL);
    if (nearest)
        g_string_append_printf(advice, "Did you mean '%s'? ", nearest);
    if (known->len > MOST_NAMES_LISTED && nearest)
        return g_strchomp(g_string_free(advice, FALSE));
    g_string_append(advice, known->len ? "Known: " : "Known: none");
    for (guint i = 0; i < MIN(known->len, MOST_NAMES_LISTED); i++)
        g_string_append_printf(advice, "%s%s", i ? ", " : "", (const char *)list_item(known, i));
    if (known->len > MOST_NAMES_LISTED)
        g_string_append_printf(advice, " and %u more", known->len - MOST_NAMES_LISTED);
    g_string_append_c(advice, '.');
    return g_string_free(advice, FALSE);
}

char *text_shell_word(const char *word)
{
    return text_matches(word, "^[A-Za-z0-9_@%+=:,./-]+$") ? g_strdup(word) : g_shell_quote(word);
}

char *text_command(const GPtrArray *argv)
{
    g_autoptr(GPtrArray) words = strings_new();
    FOR_EACH (const char, word, argv)
        g_ptr_array_add(words, text_shell_word(word));
    return strings_join(words, " ");
}

gboolean glob_matches(const char *glob, const char *path)
{
    return fnmatch(glob, path, FNM_PATHNAME | FNM_LEADING_DIR) == 0;
}

gboolean globs_match(const GPtrArray *globs, const char *path)
{
    FOR_EACH (const char, glob, globs)
        if (glob_matches(glob, path))
            return TRUE;
    return FALSE;
}

char *sha256_normalize(const char *sum)
{
    g_autofree char *digits = text_capture(sum, "([0-9A-Fa-f]{64})$");
    return g_ascii_strdown(digits ? digits : sum, -1);
}

int version_compare(const char *left, const char *right)
{
    g_autofree char *ordered_left = version_for_package(left);
    g_autofree char *ordered_right = version_for_package(right);
    return rpmvercmp(ordered_left, ordered_right);
}

char *version_for_path(const char *version)
{
    g_autofree char *lower = g_ascii_strdown(version, -1);
    if (!lower[strspn(lower, "abcdefghijklmnopqrstuvwxyz0123456789.")])
        return g_steal_pointer(&lower);
    g_autofree char *joined = substitute(lower, "[^a-z0-9.]+(?=[a-z])", "");
    return substitute(joined, "[^a-z0-9.]+", ".");
}

char *version_for_package(const char *version)
{
    g_autofree char *lower = g_ascii_strdown(version, -1);
    g_autofree char *marked = substitute(
        lower, "(?:(?<=[0-9])|(?<=[a-z0-9])[^a-z0-9]+)(rc|alpha|beta|pre|dev)(?![a-z])", "~\\1");
    g_auto(GStrv) pieces = g_strsplit(marked, "~", -1);
    for (char **piece = pieces; *piece; piece++) {
        g_autofree char *typed = *piece;
        *piece = version_for_path(typed);
    }
    g_autofree char *plain = g_strjoinv("~", pieces);
    /* A lone trailing letter (1.1.1a) is a later release; a1 and b2 are alpha and beta. */
    return substitute(plain, "^([0-9.]*[0-9])\\.?(rc|alpha|beta|pre|dev|[ab](?=[0-9]))", "\\1~\\2");
}
