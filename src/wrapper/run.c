#include "wrapper/run.h"

#include "base/list.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The path, and then the words as execv takes them. The result points into `words`. */
static char **command_line(const Program *program, const GPtrArray *words)
{
    char **line = g_new0(char *, words->len + 3);
    line[0] = (char *)program->path;
    line[1] = (char *)program->name;
    FOR_EACH (char, word, words)
        line[word_index + 2] = word;
    return line;
}

int program_become(const Program *program, const GPtrArray *words)
{
    g_autofree char **line = command_line(program, words);
    execvp(program->path, line + 1);
    fprintf(stderr, "error: cannot run %s: %s\n", program->path, strerror(errno));
    return CANNOT_RUN;
}

gboolean program_run(const Program *program, const GPtrArray *words, char **output, char **messages)
{
    g_autofree char **line = command_line(program, words);
    GSpawnFlags flags = G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                        (messages ? 0 : G_SPAWN_STDERR_TO_DEV_NULL);
    int status = 0;
    return g_spawn_sync(NULL, line, NULL, flags, NULL, NULL, output, messages, &status, NULL) &&
           status == 0;
}

gboolean is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value;
}
