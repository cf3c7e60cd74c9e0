/* The wrapper program, through which every build reaches its compilers. hpcpkg carries it, and
 * lends it this host's libraries, so that it runs in any root. See script.h. */

#include "base/list.h"
#include "wrapper/compile.h"
#include "wrapper/quick.h"
#include "wrapper/script.h"

#include <stdio.h>

static gboolean says(GKeyFile *script, const char *key)
{
    return g_key_file_get_boolean(script, SCRIPT_GROUP, key, NULL);
}

static void add_flags(GKeyFile *script, const char *key, GPtrArray *words)
{
    g_auto(GStrv) flags = g_key_file_get_string_list(script, SCRIPT_GROUP, key, NULL, NULL);
    for (char **flag = flags; flag && *flag; flag++)
        strings_add(words, *flag, NULL);
}

/* The build's own words, between the script's flags. */
static GPtrArray *gather_words(GKeyFile *script, char **given, gboolean keeps_all)
{
    static const char *const for_host_cpu[] = {HOST_CPU_FLAGS, NULL};
    /* With a linker's flag, a question for the version would become a link. */
    gboolean asks_version = g_strv_length(given) == 1 && g_str_equal(*given, "-v");
    GPtrArray *words = strings_new();
    if (!asks_version)
        add_flags(script, SCRIPT_FIRST_FLAGS, words);
    for (; *given; given++)
        if (keeps_all || !word_matches(*given, for_host_cpu))
            strings_add(words, *given, NULL);
    if (!asks_version)
        add_flags(script, SCRIPT_LAST_FLAGS, words);
    return words;
}

/* A vendor's compiler may run the distro's gcc, and must not get a wrapper in its place. */
static void leave_wrappers(void)
{
    g_setenv(DIRECT_VARIABLE, "yes", TRUE);
    g_autoptr(GPtrArray) folders = strings_split(g_getenv("PATH"), ":");
    FOR_EACH (const char, folder, folders) {
        if (!g_str_equal(folder, BUILD_WRAPPERS_PATH))
            continue;
        g_ptr_array_remove_index(folders, folder_index);
        g_autofree char *path = strings_join(folders, ":");
        g_setenv("PATH", path, TRUE);
        return;
    }
}

int main(int argc, char **argv)
{
    g_autoptr(GKeyFile) script = g_key_file_new();
    g_autofree char *program =
        argc > 1 && g_key_file_load_from_file(script, argv[1], G_KEY_FILE_NONE, NULL)
            ? g_key_file_get_string(script, SCRIPT_GROUP, SCRIPT_PROGRAM, NULL)
            : NULL;
    if (!program) {
        fputs("error: only a script that hpcpkg has written can run this program\n", stderr);
        return CANNOT_RUN;
    }
    g_autofree char *wrapper = g_key_file_get_string(script, SCRIPT_GROUP, SCRIPT_WRAPPER, NULL);
    /* Behind a wrapper, a flag for this host's CPU is the user's own. */
    g_autoptr(GPtrArray) words = gather_words(script, argv + 2, wrapper != NULL);
    if (wrapper && !is_set(DIRECT_VARIABLE))
        return program_become(&(Program){wrapper, wrapper}, words);
    if (!says(script, SCRIPT_IS_COVER))
        leave_wrappers();
    const Program compiler = {program, says(script, SCRIPT_IS_COVER) ? argv[1] : program};
    const Shortcuts shortcuts = {says(script, SCRIPT_USES_CCACHE),
                                 says(script, SCRIPT_PRECOMPILES)};
    if (quick_is_for_ccache(words))
        return quick_preprocess(&compiler, words) ? 0 : 1;
    return quick_compile(&compiler, words, shortcuts) ? 0 : program_become(&compiler, words);
}
