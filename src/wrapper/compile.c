#include "wrapper/compile.h"

#include "base/list.h"

#include <fnmatch.h>

#define ONE_OF(word, ...) word_matches(word, (const char *const[]){__VA_ARGS__, NULL})

gboolean word_matches(const char *word, const char *const *globs)
{
    for (; *globs; globs++)
        if (fnmatch(*globs, word, 0) == 0)
            return TRUE;
    return FALSE;
}

/* These ask for other work, or write lines and columns into the object. Neither the preprocessed
 * text nor a precompiled header keeps those exactly. */
static gboolean is_unusual(const GPtrArray *flags)
{
    gboolean has_debuginfo = FALSE;
    FOR_EACH (const char, flag, flags) {
        if (ONE_OF(flag, "-[ESMv]", "-MM", "-###", "-x*", "@*", "-Wp,-M*", "-fsyntax-only",
                   "-save-temps*", "-fprofile*", "*-coverage", "-fsanitize*"))
            return TRUE;
        if (ONE_OF(flag, "-g*"))
            has_debuginfo = !ONE_OF(flag, "-g0");
    }
    return has_debuginfo;
}

static gboolean bars_precompiling(const GPtrArray *flags)
{
    FOR_EACH (const char, flag, flags)
        if (ONE_OF(flag, "-include*", "--include*", "-Wp,*-include*", "-imacros*", "-flto*", "-M*",
                   "-frecord-gcc-switches"))
            return TRUE;
    return FALSE;
}

Compile *compile_read(const GPtrArray *words)
{
    g_autoptr(Compile) compile = g_new0(Compile, 1);
    compile->flags = g_ptr_array_new();
    gboolean tracks = FALSE;
    guint sources = 0;
    for (guint i = 0; i < words->len; i++) {
        char *word = list_item(words, i);
        if (ONE_OF(word, "-MF")) {
            compile->dependencies = list_item(words, ++i);
        } else if (ONE_OF(word, "-o")) {
            compile->object = list_item(words, ++i);
        } else if (ONE_OF(word, "-M[TQ]")) {
            i++;
        } else if (ONE_OF(word, "-MD", "-MMD")) {
            tracks = TRUE;
        } else if (*word != '-' && ONE_OF(word, "*.c", "*.cc", "*.cpp", "*.cxx")) {
            compile->source = word;
            sources++;
        } else if (!ONE_OF(word, "-c", "-MP")) {
            g_ptr_array_add(compile->flags, word);
        }
    }
    compile->may_precompile = sources == 1 && ONE_OF(compile->source, "*.c") &&
                              tracks == (compile->dependencies != NULL) &&
                              !bars_precompiling(compile->flags);
    return sources == 1 && strings_contain(words, "-c") && !is_unusual(compile->flags)
               ? g_steal_pointer(&compile)
               : NULL;
}

void compile_free(Compile *compile)
{
    g_ptr_array_unref(compile->flags);
    g_free(compile);
}
