#include "wrapper/preamble.h"

#include "wrapper/compile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BYTES = 16384 };

static void preamble_free(gpointer data)
{
    Preamble *preamble = data;
    g_free(preamble->text);
    g_free(preamble->key);
    g_free(preamble);
}

/* With the lines joined that end in a backslash. */
static char *read_top(const char *source)
{
    char top[MOST_BYTES + 1] = "";
    FILE *file = fopen(source, "re");
    if (file) {
        top[fread(top, 1, MOST_BYTES, file)] = '\0';
        fclose(file);
    }
    g_auto(GStrv) pieces = g_strsplit(top, "\\\n", -1);
    return g_strjoinv("", pieces);
}

/* The length of the string or character literal that starts the text; 0 if it does not end. */
static size_t literal_length(const char *text)
{
    size_t length = 1;
    for (; text[length] != *text; length++) {
        length += text[length] == '\\';
        if (text[length] == '\n' || text[length] == '\0')
            return 0;
    }
    return length + 1;
}

/* Moves past one line, and gives it without comments. NULL for a line that is cut off or odd. */
static char *take_line(const char **rest)
{
    g_autoptr(GString) line = g_string_new(NULL);
    const char *text = *rest;
    while (*text != '\n') {
        size_t length = 1;
        if (g_str_has_prefix(text, "/*")) {
            const char *end = strstr(text + 2, "*/");
            length = end ? (size_t)(end + 2 - text) : 0;
            g_string_append_c(line, ' ');
        } else if (g_str_has_prefix(text, "//")) {
            length = strcspn(text, "\\\n");
        } else {
            length = !*text || *text == '\\' ? 0 : strchr("\"'", *text) ? literal_length(text) : 1;
            g_string_append_len(line, text, (gssize)length);
        }
        if (length == 0)
            return NULL;
        text += length;
    }
    *rest = text + 1;
    return g_strdup(g_strstrip(line->str));
}

static gboolean is_in_folder(const char *quoted, const char *folder)
{
    g_autofree char *name = g_strndup(quoted + 1, strcspn(quoted + 1, "\""));
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return *quoted == '"' && access(path, F_OK) == 0;
}

static Preamble *preamble_new(const char *text, gboolean is_local, const char *folder)
{
    g_autofree char *both = g_strconcat(text, is_local ? folder : "", NULL);
    Preamble *preamble = g_new(Preamble, 1);
    *preamble = (Preamble){g_strdup(text), is_local,
                           g_compute_checksum_for_string(G_CHECKSUM_MD5, both, -1)};
    return preamble;
}

GPtrArray *preambles_read(const char *source)
{
    static const char *const opening[] = {"if", "ifdef", "ifndef", NULL};
    static const char *const others[] = {"define", "undef", "else", "elif", "endif", NULL};
    GPtrArray *preambles = g_ptr_array_new_with_free_func(preamble_free);
    g_autofree char *folder = g_path_get_dirname(source);
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *top = read_top(source);
    g_autoptr(GString) text = g_string_new(NULL);
    gboolean is_local = FALSE;
    gboolean includes_more = FALSE;
    int depth = 0;
    for (const char *rest = top;;) {
        g_autofree char *line = take_line(&rest);
        if (line && !*line)
            continue;
        if (!line || *line != '#')
            return preambles;
        const char *start = line + 1 + strspn(line + 1, " \t");
        g_autofree char *name = g_strndup(start, strspn(start, G_CSET_a_2_z "_"));
        const char *argument = start + strlen(name) + strspn(start + strlen(name), " \t");
        gboolean includes = g_str_equal(name, "include") && (*argument == '"' || *argument == '<');
        if (!includes && !word_matches(name, opening) && !word_matches(name, others))
            return preambles;
        g_string_append_printf(text, "#%s %s\n", name, argument);
        depth += word_matches(name, opening) - g_str_equal(name, "endif");
        is_local = is_local || (includes && is_in_folder(argument, folder));
        includes_more = includes_more || includes;
        if (depth == 0 && includes_more) {
            g_ptr_array_add(preambles, preamble_new(text->str, is_local, real_folder));
            includes_more = FALSE;
        }
    }
}
