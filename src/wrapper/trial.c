#include "wrapper/trial.h"

#include "base/list.h"
#include "wrapper/compile.h"
#include "wrapper/preprocessed.h"

#include <string.h>

#define SECOND_TIME "hpcpkg_second_time"

typedef struct {
    const char *input;
    Findings *findings;
    GHashTable *macros[2]; /* for each time: the last #define or #undef of each name */
    int time;
    int pushed; /* pragmas that wait for their pop */
} Trial;

char *trial_input(const char *preamble)
{
    return g_strconcat(preamble, SECOND_TIME "\n", preamble, NULL);
}

static gboolean note_include(const Trial *trial, const Preprocessed *text)
{
    const char *start = strpbrk(text->line, "<\"");
    if (!start)
        return FALSE;
    char *name = g_strndup(start + 1, strcspn(start + 1, ">\""));
    g_autofree char *beside = g_path_get_dirname(text->file);
    if (*start == '"')
        g_hash_table_add(trial->findings->places, g_build_filename(beside, name, NULL));
    g_hash_table_add(trial->findings->names, name);
    return TRUE;
}

static gboolean note_macro(const Trial *trial, const char *line)
{
    const char *name = strchr(line, ' ') + 1;
    g_hash_table_insert(trial->macros[trial->time], g_strndup(name, strcspn(name, " (")),
                        (gpointer)line);
    return TRUE;
}

/* A precompiled header does not keep the state that pragmas leave. */
static gboolean note_pragma(Trial *trial, const char *line)
{
    static const char *const pushes[] = {"GCC visibility push*", "GCC push_options*", NULL};
    static const char *const pops[] = {"GCC visibility pop*", "GCC pop_options*", NULL};
    static const char *const harmless[] = {"GCC diagnostic p*", "GCC diagnostic ignored*",
                                           "GCC diagnostic warning*", "GCC ivdep*", NULL};
    static const char *const until_pop[] = {"GCC target*", NULL};
    const char *pragma = line + strlen("#pragma ");
    int change = word_matches(pragma, pushes) - word_matches(pragma, pops);
    trial->pushed += change;
    return change || word_matches(pragma, harmless) ||
           (trial->pushed > 0 && word_matches(pragma, until_pop));
}

/* GCC keeps a variable's register, and some options of the attribute `optimize`, for the rest of
 * the source. A precompiled header does not. */
static gboolean sets_options(const char *line)
{
    if (strstr(line, "register ") && strstr(line, "asm"))
        return TRUE;
    for (const char *found = line; (found = strstr(found, "optimize"));) {
        found += strlen("optimize");
        if (found[strspn(found, "_ ")] == '(')
            return TRUE;
    }
    return FALSE;
}

static gboolean note_line(Trial *trial, const Preprocessed *text)
{
    const char *line = text->line;
    if (g_str_has_prefix(line, "#define ") || g_str_has_prefix(line, "#undef "))
        return note_macro(trial, line);
    if (g_str_has_prefix(line, "#include"))
        return note_include(trial, text);
    if (g_str_equal(line, SECOND_TIME))
        return ++trial->time == 1 && trial->pushed == 0;
    g_autofree char *placed = g_strdup_printf("%s:%ld:%s\n", text->file, text->number, line);
    g_checksum_update(trial->findings->code, (const guchar *)placed, -1);
    if (preprocessed_misleads(text))
        return FALSE;
    if (g_str_has_prefix(line, "#pragma "))
        return note_pragma(trial, line);
    /* __BASE_FILE__ would name the header, and not each source. */
    return trial->time == 0 && !strstr(line, trial->input) && !sets_options(line);
}

static gboolean has_same_macros(const Trial *trial)
{
    GHashTableIter iter;
    gpointer name = NULL;
    gpointer line = NULL;
    g_hash_table_iter_init(&iter, trial->macros[1]);
    while (g_hash_table_iter_next(&iter, &name, &line))
        if (g_strcmp0(line, g_hash_table_lookup(trial->macros[0], name)) != 0)
            return FALSE;
    return TRUE;
}

void findings_free(Findings *findings)
{
    g_ptr_array_unref(findings->headers);
    g_hash_table_unref(findings->names);
    g_hash_table_unref(findings->places);
    g_checksum_free(findings->code);
    g_free(findings);
}

Findings *trial_judge(char *output, const char *input)
{
    g_autoptr(Findings) findings = g_new(Findings, 1);
    *findings =
        (Findings){strings_new(), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   g_checksum_new(G_CHECKSUM_SHA256)};
    g_autoptr(GHashTable) first = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) second = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Trial trial = {.input = input, .findings = findings, .macros = {first, second}};
    Preprocessed text = {.file = "", .headers = findings->headers};
    text.rest = output;
    while (preprocessed_next(&text))
        if (!note_line(&trial, &text))
            return NULL;
    /* In a file of dependencies, these would need quoting. */
    FOR_EACH (const char, header, findings->headers)
        if (strpbrk(header, " \t\\#$:"))
            return NULL;
    return trial.time == 1 && has_same_macros(&trial) ? g_steal_pointer(&findings) : NULL;
}
