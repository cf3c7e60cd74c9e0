#include "wrapper/preprocessed.h"

#include "base/list.h"
#include "wrapper/compile.h"

#include <stdlib.h>
#include <string.h>

/* A line marker: # 12 "stdio.h" 1 3. The flag 1 enters a file. */
static gboolean take_marker(Preprocessed *text, char *line)
{
    char *start = g_str_has_prefix(line, "# ") ? strchr(line, '"') : NULL;
    char *end = start ? strrchr(start + 1, '"') : NULL;
    if (!end)
        return FALSE;
    *end = '\0';
    text->file = start + 1;
    text->number = strtol(line + 1, NULL, 10) - 1;
    if (text->headers && strchr(end + 1, '1') && *text->file != '<')
        strings_add_once(text->headers, text->file);
    return TRUE;
}

gboolean preprocessed_next(Preprocessed *text)
{
    for (char *line; (line = strsep(&text->rest, "\n"));) {
        text->number++;
        text->line = line + strspn(line, " \t");
        if (!take_marker(text, line) && *text->line)
            return TRUE;
    }
    return FALSE;
}

/* The preprocessor alone expands no macro in most pragmas. Before GCC 14, it also misses the macros
 * that `#pragma GCC target` defines. GCC's own headers are the same in every flavour. */
gboolean preprocessed_misleads(const Preprocessed *text)
{
    static const char *const plain[] = {"GCC diagnostic *",
                                        "GCC visibility *",
                                        "GCC pch_preprocess *",
                                        "GCC ivdep*",
                                        "weak *",
                                        "omp *",
                                        "pack*",
                                        NULL};
    static const char *const of_gcc[] = {"/*/lib*/gcc/*", NULL};
    if (!g_str_has_prefix(text->line, "#pragma "))
        return strstr(text->line, "__builtin_FILE") || strstr(text->line, ".incbin");
    return !word_matches(text->file, of_gcc) &&
           !word_matches(text->line + strlen("#pragma "), plain);
}
