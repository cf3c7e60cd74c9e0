/* Each preamble, with its flags, has these files in the folder:
 *   KEY.seen   a byte for each compile that had it
 *   KEY.h      empty, and made by the compile that precompiles it. GCC reads it if it finds
 *              KEY.h.gch unfit, and the compile is then a plain one
 *   KEY.h.gch  the precompiled header
 *   KEY.ready  its size as text, a stamp of the headers that it was made from, and their paths */

#include "wrapper/precompile.h"

#include "base/list.h"
#include "wrapper/preamble.h"
#include "wrapper/trial.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Precompiling costs about as much as it saves in so many compiles. */
enum { LEAST_COMPILES = 5 };
/* Less text is parsed as quickly as it is loaded. */
enum { LEAST_BYTES = 150000 };

enum { SIZE_LINE, STAMP_LINE, HEADER_LINES };

typedef struct {
    const Gcc *gcc;
    const Compile *compile;
    char *stem;  /* of the header that the compile will use; NULL if there is none */
    GStrv ready; /* the lines of its KEY.ready */
} Choice;

static void choice_clear(Choice *choice)
{
    g_clear_pointer(&choice->stem, g_free);
    g_clear_pointer(&choice->ready, g_strfreev);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choice, choice_clear)

/* The pointers may be NULL. Messages that nobody takes are dropped. */
static gboolean run_gcc(const Gcc *gcc, const GPtrArray *words, char **output, char **messages)
{
    g_autoptr(GPtrArray) named = strings_new();
    strings_add(named, gcc->name, NULL);
    strings_extend(named, words);
    g_autofree char **argv = command_line(gcc->program, named);
    GSpawnFlags flags = G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                        (messages ? 0 : G_SPAWN_STDERR_TO_DEV_NULL);
    int status = 0;
    return g_spawn_sync(NULL, argv, NULL, flags, NULL, NULL, output, messages, &status, NULL) &&
           status == 0;
}

static char *find_stem(const Choice *choice, const Preamble *preamble, const char *folder)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *beside = g_path_get_dirname(choice->compile->source);
    g_autofree char *flags = strings_join(choice->compile->flags, "\n");
    const char *const paths[] = {g_getenv("CPATH"), g_getenv("C_INCLUDE_PATH")};
    g_autofree char *all = g_strjoin("\n\n", choice->gcc->program, here, flags, preamble->text,
                                     preamble->is_local ? beside : "", paths[0] ? paths[0] : "",
                                     paths[1] ? paths[1] : "", NULL);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
    return g_build_filename(folder, key, NULL);
}

/* Counts this compile too. */
static off_t count_compiles(const char *stem)
{
    g_autofree char *path = g_strconcat(stem, ".seen", NULL);
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    off_t count = fd >= 0 && write(fd, "+", 1) == 1 ? lseek(fd, 0, SEEK_CUR) : 0;
    if (fd >= 0)
        close(fd);
    return count;
}

static char *stamp_of(char *const *headers)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (; *headers; headers++) {
        struct stat status = {0};
        stat(*headers, &status);
        const gint64 facts[] = {(gint64)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                                status.st_mtim.tv_nsec};
        g_checksum_update(checksum, (const guchar *)facts, sizeof facts);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

/* FALSE if it is not precompiled, or the build has since changed one of its headers. */
static gboolean choose(Choice *choice, const char *stem)
{
    g_autofree char *path = g_strconcat(stem, ".ready", NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return FALSE;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *stamp =
        g_strv_length(lines) >= HEADER_LINES ? stamp_of(lines + HEADER_LINES) : NULL;
    if (!stamp || !g_str_equal(stamp, lines[STAMP_LINE]))
        return FALSE;
    choice_clear(choice);
    choice->stem = g_strdup(stem);
    choice->ready = g_steal_pointer(&lines);
    return TRUE;
}

/* The header stands beside the source, so that #include finds the same files by the same names. */
static char *write_header(const Compile *compile, const char *stem, const char *text)
{
    const char *slash = strrchr(compile->source, '/');
    int length = slash ? (int)(slash + 1 - compile->source) : 0;
    g_autofree char *path =
        g_strdup_printf("%.*s.hpcpkg-%s", length, compile->source, strrchr(stem, '/') + 1);
    return g_file_set_contents(path, text, -1, NULL) ? g_steal_pointer(&path) : NULL;
}

/* Runs GCC on that text as a header, with the compile's flags and two more. */
static gboolean run_on_text(const Choice *choice, const char *stem, const char *text,
                            const char *flag, const char *other, char **output)
{
    g_autofree char *header = write_header(choice->compile, stem, text);
    if (!header)
        return FALSE;
    g_autoptr(GPtrArray) words = strings_new();
    strings_extend(words, choice->compile->flags);
    strings_add(words, "-x", "c-header", header, flag, other, NULL);
    gboolean is_done = run_gcc(choice->gcc, words, output, NULL);
    unlink(header);
    return is_done;
}

/* Beside a header that is ready, a longer one pays only if it holds much more. */
static void precompile(Choice *choice, const Preamble *preamble, const char *stem)
{
    g_autofree char *twice = trial_input(preamble->text);
    g_autofree char *output = NULL;
    if (!run_on_text(choice, stem, twice, "-E", "-dD", &output))
        return;
    guint64 size = strlen(output);
    guint64 before = choice->ready ? g_ascii_strtoull(choice->ready[SIZE_LINE], NULL, 10) : 0;
    g_autoptr(GPtrArray) headers =
        size >= before + LEAST_BYTES ? trial_judge(output, strrchr(stem, '/') + 1) : NULL;
    if (!headers)
        return;
    g_autofree char **paths = command_line(NULL, headers);
    g_autofree char *stamp = stamp_of(paths + 1);
    g_autofree char *list = strings_join(headers, "\n");
    g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT "\n%s\n%s", size, stamp, list);
    g_autofree char *precompiled = g_strconcat(stem, ".h.gch", NULL);
    g_autofree char *ready = g_strconcat(stem, ".ready", NULL);
    if (run_on_text(choice, stem, preamble->text, "-o", precompiled, NULL) &&
        g_file_set_contents(ready, text, -1, NULL))
        choose(choice, stem);
}

/* TRUE for one compile alone. The others go on without waiting. */
static gboolean claim(const char *stem)
{
    g_autofree char *path = g_strconcat(stem, ".h", NULL);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    return fd >= 0 && close(fd) == 0;
}

/* Takes the longest preamble that is ready, and precompiles a longer one that is common enough. */
static void make_choice(Choice *choice, const char *folder)
{
    g_autoptr(GPtrArray) preambles = preambles_read(choice->compile->source);
    const Preamble *common = NULL;
    g_autofree char *common_stem = NULL;
    for (guint i = preambles->len; i-- > 0;) {
        g_autofree char *stem = find_stem(choice, list_item(preambles, i), folder);
        if (choose(choice, stem))
            break;
        if (count_compiles(stem) >= LEAST_COMPILES && !common) {
            common = list_item(preambles, i);
            common_stem = g_steal_pointer(&stem);
        }
    }
    if (common && claim(common_stem))
        precompile(choice, common, common_stem);
}

/* GCC leaves the precompiled headers out, and make would miss a change to one. */
static gboolean add_dependencies(const char *path, char **headers)
{
    g_autofree char *rules = NULL;
    if (!g_file_get_contents(path, &rules, NULL, NULL))
        return FALSE;
    const char *end = strchr(rules, '\n');
    while (end && end > rules && end[-1] == '\\')
        end = strchr(end + 1, '\n');
    g_autofree char *list = g_strjoinv(" \\\n ", headers);
    g_autofree char *more =
        end ? g_strdup_printf("%.*s \\\n %s%s", (int)(end - rules), rules, list, end) : NULL;
    /* Over an existing file, GLib would wait for the disk. */
    return more && unlink(path) == 0 && g_file_set_contents(path, more, -1, NULL);
}

gboolean precompile_run(const Gcc *gcc, const Compile *compile, const GPtrArray *words,
                        const char *folder)
{
    g_auto(Choice) choice = {.gcc = gcc, .compile = compile};
    make_choice(&choice, folder);
    if (!choice.stem)
        return FALSE;
    g_autoptr(GPtrArray) with_header = strings_new();
    strings_add(with_header, "-include", NULL);
    strings_addf(with_header, "%s.h", choice.stem);
    strings_extend(with_header, words);
    g_autofree char *messages = NULL;
    if (!run_gcc(gcc, with_header, NULL, &messages) ||
        (compile->dependencies &&
         !add_dependencies(compile->dependencies, choice.ready + HEADER_LINES))) {
        /* The header may be the cause, and would then make every compile run twice. */
        g_autofree char *ready = g_strconcat(choice.stem, ".ready", NULL);
        unlink(ready);
        return FALSE;
    }
    fputs(messages, stderr);
    return TRUE;
}
