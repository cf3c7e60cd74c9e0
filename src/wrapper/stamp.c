#include "wrapper/stamp.h"

#include "base/list.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *sum_of(const char *lines)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_autofree char *copy = g_strdup(lines);
    for (char *rest = copy, *path; (path = strsep(&rest, "\n"));) {
        struct stat status = {0};
        stat(path, &status);
        const gint64 facts[] = {(gint64)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                                status.st_mtim.tv_nsec};
        g_checksum_update(checksum, (const guchar *)facts, sizeof facts);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

/* The folder that this word of the flags adds to the search, or NULL. */
static const char *search_folder(const GPtrArray *flags, guint index)
{
    static const char *const options[] = {"-I", "-iquote", "-isystem"};
    const char *word = list_item(flags, index);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (g_str_has_prefix(word, options[i]))
            return word[strlen(options[i])] ? word + strlen(options[i])
                                            : list_item(flags, index + 1);
    return NULL;
}

/* A missing folder stands for all that could appear in it. The build cannot write to the root. */
static void watch_if_missing(const char *place, GHashTable *paths)
{
    if (access(place, F_OK) == 0)
        return;
    g_autofree char *above = g_path_get_dirname(place);
    if (access(above, W_OK) == 0)
        g_hash_table_add(paths, g_strdup(place));
    else if (errno == ENOENT && !g_str_equal(above, place))
        watch_if_missing(above, paths);
}

static void watch_each(GHashTable *names, const char *folder, GHashTable *paths)
{
    GHashTableIter iter;
    gpointer name = NULL;
    g_hash_table_iter_init(&iter, names);
    while (g_hash_table_iter_next(&iter, &name, NULL)) {
        g_autofree char *place = g_build_filename(folder, name, NULL);
        watch_if_missing(place, paths);
    }
}

char *stamp_make(const Findings *findings, const GPtrArray *flags)
{
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (const char, header, findings->headers)
        g_hash_table_add(paths, g_strdup(header));
    watch_each(findings->places, "", paths);
    for (guint i = 0; i < flags->len; i++)
        if (search_folder(flags, i))
            watch_each(findings->names, search_folder(flags, i), paths);
    g_autofree char **list = (char **)g_hash_table_get_keys_as_array(paths, NULL);
    g_autofree char *lines = g_strjoinv("\n", list);
    g_autofree char *sum = sum_of(lines);
    return g_strconcat(sum, "\n", lines, NULL);
}

gboolean stamp_is_current(const char *stamp)
{
    const char *lines = strchr(stamp, '\n');
    g_autofree char *sum = lines ? sum_of(lines + 1) : NULL;
    return sum && g_str_has_prefix(stamp, sum);
}
