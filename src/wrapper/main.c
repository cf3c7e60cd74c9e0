/* The wrapper program, through which every build reaches its compilers. hpcpkg carries it, and
 * lends it this host's libraries, so that it runs in any root. See script.h. */

#include "base/list.h"
#include "wrapper/precompile.h"
#include "wrapper/script.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* As a shell has it. */
enum { CANNOT_RUN = 127 };

/* Returns only if that fails. */
static int become(const char *program, const char *name, const GPtrArray *words)
{
    g_autofree char **argv = command_line(name, words);
    execvp(program, argv);
    fprintf(stderr, "error: cannot run %s: %s\n", program, strerror(errno));
    return CANNOT_RUN;
}

static gboolean is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value;
}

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

/* ccache runs the compiler in turn, and a cover then finds no ccache. */
static int become_ccache(const char *compiler, const Compile *compile, const GPtrArray *words)
{
    g_autoptr(GPtrArray) command = strings_split(g_getenv(CCACHE_VARIABLE), " ");
    g_autofree char *check = g_strconcat("string:", compiler, NULL);
    g_unsetenv(CCACHE_VARIABLE);
    g_setenv("CCACHE_COMPILERCHECK", check, TRUE);
    strings_add(command, compiler, NULL);
    /* Through a link, all flavours have the same paths. __FILE__ still names the real folder. So
     * does std::source_location, but ccache does not see that. */
    const char *flavour =
        g_str_has_suffix(compile->source, ".c") ? g_getenv(FLAVOUR_VARIABLE) : NULL;
    g_autofree char *start = flavour ? g_strconcat("-I", flavour, "/", NULL) : NULL;
    if (flavour)
        strings_addf(command, "-fmacro-prefix-map=" FLAVOUR_LINK "=%s", flavour);
    FOR_EACH (const char, word, words) {
        if (start && g_str_has_prefix(word, start))
            strings_addf(command, "-I" FLAVOUR_LINK "/%s", word + strlen(start));
        else
            strings_add(command, word, NULL);
    }
    g_autofree char *program = g_strdup(list_item(command, 0));
    g_ptr_array_remove_index(command, 0);
    return become(program, program, command);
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
        return become(wrapper, wrapper, words);
    if (!says(script, SCRIPT_IS_COVER))
        leave_wrappers();
    const char *name = says(script, SCRIPT_IS_COVER) ? argv[1] : program;
    g_autoptr(Compile) compile = compile_read(words);
    if (compile && says(script, SCRIPT_USES_CCACHE) && is_set(CCACHE_VARIABLE))
        return become_ccache(name, compile, words);
    if (compile && compile->may_precompile && says(script, SCRIPT_PRECOMPILES) &&
        is_set(PRECOMPILED_VARIABLE) &&
        precompile_run(&(Gcc){program, name}, compile, words, g_getenv(PRECOMPILED_VARIABLE)))
        return 0;
    return become(program, name, words);
}
