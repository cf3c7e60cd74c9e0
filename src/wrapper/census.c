#include "wrapper/census.h"

#include "base/list.h"

#include <stdlib.h>
#include <string.h>

static void add_source(const char *path, GString *census)
{
    g_autoptr(GPtrArray) preambles = preambles_read(path);
    FOR_EACH (const Preamble, preamble, preambles)
        g_string_append_printf(census, "%s\n", preamble->key);
}

/* A subfolder with a Makefile of its own has flags of its own. */
static gboolean is_made_from_above(const char *path)
{
    g_autofree char *makefile = g_build_filename(path, "Makefile", NULL);
    return g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
           !g_file_test(makefile, G_FILE_TEST_EXISTS);
}

static void add_folder(const char *folder, gboolean descends, GString *census)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, ".c"))
            add_source(path, census);
        else if (descends && is_made_from_above(path))
            add_folder(path, descends, census);
    }
}

char *census_take(const char *source, const char *folder)
{
    g_autofree char *real = realpath(source, NULL);
    g_autofree char *here = realpath(".", NULL);
    if (!real || !here)
        return g_strdup("");
    gboolean is_below = g_str_has_prefix(real, here) && real[strlen(here)] == '/';
    g_autofree char *top = is_below ? g_strdup(here) : g_path_get_dirname(real);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_MD5, top, -1);
    g_autofree char *path = g_strdup_printf("%s/%s.census%d", folder, key, is_below);
    char *kept = NULL;
    if (g_file_get_contents(path, &kept, NULL, NULL))
        return kept;
    GString *census = g_string_new(NULL);
    add_folder(top, is_below, census);
    g_file_set_contents(path, census->str, -1, NULL);
    return g_string_free(census, FALSE);
}

guint census_count(const char *census, const Preamble *preamble)
{
    guint count = 0;
    for (const char *found = census; (found = strstr(found, preamble->key)); found++)
        count++;
    return count;
}
