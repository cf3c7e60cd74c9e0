#include "wrapper/quick.h"

#include "base/list.h"
#include "wrapper/precompile.h"
#include "wrapper/preprocessed.h"
#include "wrapper/script.h"

#include <stdio.h>
#include <string.h>

/* Tells the cover that ccache runs it for a C file. */
#define CHECK_VARIABLE "HPCPKG_CHECK_PREPROCESSED"

/* Through a link, all flavours have the same paths. __FILE__ still names the real folder. */
static GPtrArray *hide_flavour(const GPtrArray *words, const char *flavour)
{
    g_autofree char *start = flavour ? g_strconcat("-I", flavour, "/", NULL) : NULL;
    GPtrArray *hidden = strings_new();
    if (flavour)
        strings_addf(hidden, "-fmacro-prefix-map=" FLAVOUR_LINK "=%s", flavour);
    FOR_EACH (const char, word, words) {
        if (start && g_str_has_prefix(word, start))
            strings_addf(hidden, "-I" FLAVOUR_LINK "/%s", word + strlen(start));
        else
            strings_add(hidden, word, NULL);
    }
    return hidden;
}

static gboolean run_ccache(const char *ccache, const Program *compiler, const GPtrArray *words,
                           gboolean is_gcc_for_c, char **messages)
{
    g_autoptr(GPtrArray) command = strings_split(ccache, " ");
    g_autofree char *path = g_strdup(list_item(command, 0));
    g_ptr_array_remove_index(command, 0);
    strings_add(command, compiler->name, NULL);
    strings_extend(command, words);
    g_autofree char *check = g_strconcat("string:", compiler->name, NULL);
    g_setenv("CCACHE_COMPILERCHECK", check, TRUE);
    if (is_gcc_for_c)
        g_setenv(CHECK_VARIABLE, "1", TRUE);
    gboolean is_done = program_run(&(Program){path, path}, command, NULL, messages);
    g_unsetenv(CHECK_VARIABLE);
    return is_done;
}

/* ccache runs the compiler in turn, and a cover must then not take the same shortcut again. */
static char *take_variable(const char *name, gboolean is_wanted)
{
    char *value = is_wanted && is_set(name) ? g_strdup(g_getenv(name)) : NULL;
    if (value)
        g_unsetenv(name);
    return value;
}

gboolean quick_compile(const Program *compiler, const GPtrArray *words, Shortcuts shortcuts)
{
    g_autoptr(Compile) given = compile_read(words);
    if (!given)
        return FALSE;
    g_autofree char *ccache = take_variable(CCACHE_VARIABLE, shortcuts.uses_ccache);
    g_autofree char *folder = take_variable(PRECOMPILED_VARIABLE, shortcuts.precompiles);
    /* ccache does not see that std::source_location names the real folder. */
    gboolean is_c = g_str_has_suffix(given->source, ".c");
    g_autoptr(GPtrArray) hidden =
        hide_flavour(words, ccache && is_c ? g_getenv(FLAVOUR_VARIABLE) : NULL);
    g_autoptr(Compile) compile = compile_read(hidden);
    g_autoptr(Precompiled) precompiled =
        folder && compile->may_precompile ? precompiled_find(compiler, compile, folder) : NULL;
    if (!ccache && !precompiled)
        return FALSE;
    g_autoptr(GPtrArray) all = strings_new();
    if (precompiled)
        strings_add(all, "-fpch-preprocess", "-include", precompiled_header(precompiled), NULL);
    strings_extend(all, hidden);
    g_autofree char *messages = NULL;
    gboolean is_done =
        ccache ? run_ccache(ccache, compiler, all, shortcuts.precompiles && is_c, &messages)
               : program_run(compiler, all, NULL, &messages);
    if (is_done && precompiled && compile->dependencies)
        is_done = precompiled_add_dependencies(precompiled, compile->dependencies);
    if (is_done)
        fputs(messages, stderr);
    else if (precompiled)
        /* The header may be the cause, and would then make every compile run twice. */
        precompiled_give_up(precompiled);
    return is_done;
}

gboolean quick_is_for_ccache(const GPtrArray *words)
{
    return is_set(CHECK_VARIABLE) && strings_contain(words, "-E");
}

gboolean quick_preprocess(const Program *compiler, const GPtrArray *words)
{
    g_autofree char *printed = NULL;
    g_autofree char *messages = NULL;
    if (!program_run(compiler, words, &printed, &messages))
        return FALSE;
    fputs(printed, stdout);
    fputs(messages, stderr);
    /* Some versions of ccache name a file for the text. */
    g_autofree char *written = NULL;
    FOR_EACH (const char, word, words)
        if (g_str_equal(word, "-o") && !written &&
            !g_file_get_contents(list_item(words, word_index + 1), &written, NULL, NULL))
            return FALSE;
    for (Preprocessed text = {.rest = written ? written : printed, .file = ""};
         preprocessed_next(&text);)
        if (preprocessed_misleads(&text))
            return FALSE;
    return fflush(stdout) == 0;
}
