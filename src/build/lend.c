#include "build/lend.h"

#include "base/files.h"
#include "base/list.h"
#include "base/text.h"

/* What ldd has printed, by folder. */
static GMutex listings_mutex;
static GHashTable *listings;

static GPtrArray *list_libraries(const char *program, const char *folder)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&listings_mutex);
    if (!listings)
        listings = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(listings, folder)) {
        GString *listing = g_string_new(NULL);
        g_autoptr(GPtrArray) argv = strings_new();
        strings_add(argv, "ldd", program, NULL);
        /* It fails for a static program. */
        process_run(&(Process){.argv = argv, .output = listing}, NULL);
        g_hash_table_insert(listings, g_strdup(folder), g_string_free(listing, FALSE));
    }
    return strings_split(g_hash_table_lookup(listings, folder), "\n");
}

gboolean lend_libraries(const char *program, const char *folder, Sandbox *sandbox)
{
    g_autoptr(GPtrArray) lines = list_libraries(program, folder);
    gboolean has_loader = FALSE;
    FOR_EACH (const char, line, lines) {
        g_autofree char *path = text_capture(line, "^(?:.* => |\\s*)(/.*) \\(0x");
        g_autofree char *soname = text_capture(line, "^\\s*([^/\\s]+) => /");
        g_autofree char *inside = path_join(folder, soname ? soname : LENT_LOADER);
        if (path)
            sandbox_mount(sandbox, path, inside, MOUNT_READ_ONLY);
        has_loader = has_loader || (path && !soname);
        if (g_str_has_suffix(line, "=> not found"))
            return FALSE;
    }
    return has_loader;
}
