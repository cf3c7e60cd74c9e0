/* Each preamble, with its flags, has a folder with these files:
 *   header.h          empty; the folder's lock. GCC reads it if it finds header.h.gch unfit
 *   trial             the preamble's size and its headers; empty if it must not be precompiled
 *   stamp             see stamp.h
 *   header.h.gch      the precompiled header
 *   header.h.gch.sum  what ccache knows it by, since GCC never writes the same one twice */

#include "wrapper/precompile.h"

#include "base/list.h"
#include "wrapper/census.h"
#include "wrapper/stamp.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Precompiling costs about as much as it saves in so many compiles. */
enum { COST_IN_COMPILES = 4 };
/* A preamble that only a small part of a folder's sources have is not worth a trial. */
enum { SMALLEST_PART = 16 };
/* Less text is parsed as quickly as it is loaded. */
enum { LEAST_BYTES = 150000 };

enum { SIZE_LINE, HEADER_LINES };

struct Precompiled {
    const Program *gcc;
    const Compile *compile;
    const Preamble *preamble;
    char *folder;
    GStrv trial;  /* the lines of that file */
    char *header; /* through a link */
};

void precompiled_free(Precompiled *precompiled)
{
    g_free(precompiled->folder);
    g_strfreev(precompiled->trial);
    g_free(precompiled->header);
    g_free(precompiled);
}

static char *path_for(const char *folder, const char *text, const char *more)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *all = g_strjoin("\n\n", here, text, more, NULL);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
    return g_build_filename(folder, key, NULL);
}

static char *file_of(const Precompiled *precompiled, const char *name)
{
    return g_build_filename(precompiled->folder, name, NULL);
}

/* Over an existing file, GLib would wait for the disk. */
static gboolean write_file(const char *path, const char *text)
{
    unlink(path);
    return g_file_set_contents(path, text, -1, NULL);
}

static int lock(const Precompiled *precompiled)
{
    g_autofree char *path = file_of(precompiled, "header.h");
    mkdir(precompiled->folder, 0755);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    flock(fd, LOCK_EX);
    return fd;
}

static const char *key_of(const Precompiled *precompiled)
{
    return strrchr(precompiled->folder, '/') + 1;
}

/* With the last slash. */
static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* Runs GCC on that text as a header, with the compile's flags and two more. The header stands
 * beside the source, so that #include finds the same files by the same names. */
static gboolean run_on_text(const Precompiled *precompiled, const char *text, const char *flag,
                            const char *other, char **output)
{
    const char *source = precompiled->compile->source;
    g_autofree char *header =
        g_strdup_printf("%.*s.hpcpkg-%s", (int)folder_length(source), source, key_of(precompiled));
    g_autoptr(GPtrArray) words = strings_new();
    strings_extend(words, precompiled->compile->flags);
    strings_add(words, "-x", "c-header", header, flag, other, NULL);
    gboolean is_done =
        write_file(header, text) && program_run(precompiled->gcc, words, output, NULL);
    unlink(header);
    return is_done;
}

static char *run_trial(const Precompiled *precompiled)
{
    g_autofree char *twice = trial_input(precompiled->preamble->text);
    g_autofree char *output = NULL;
    if (!run_on_text(precompiled, twice, "-E", "-dDI", &output))
        return g_strdup("");
    size_t size = strlen(output);
    g_autoptr(Findings) findings =
        size >= LEAST_BYTES ? trial_judge(output, key_of(precompiled)) : NULL;
    if (!findings)
        return g_strdup("");
    g_autofree char *sum_path = file_of(precompiled, "header.h.gch.sum");
    g_autofree char *stamp_path = file_of(precompiled, "stamp");
    g_autofree char *stamp = stamp_make(findings, precompiled->compile->flags);
    g_autofree char *list = strings_join(findings->headers, "\n");
    return write_file(sum_path, g_checksum_get_string(findings->code)) &&
                   write_file(stamp_path, stamp)
               ? g_strdup_printf("%zu\n%s", size, list)
               : g_strdup("");
}

/* The preamble's size; 0 if it must not be precompiled. */
static double read_trial(Precompiled *precompiled)
{
    int fd = lock(precompiled);
    g_autofree char *path = file_of(precompiled, "trial");
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL)) {
        text = run_trial(precompiled);
        write_file(path, text);
    }
    close(fd);
    precompiled->trial = g_strsplit(text, "\n", -1);
    return *text ? g_ascii_strtod(precompiled->trial[SIZE_LINE], NULL) : 0;
}

/* __FILE__ names a local header by the way to its folder. */
static char *folder_for(const Precompiled *precompiled, const char *flags, const char *top)
{
    const Preamble *preamble = precompiled->preamble;
    const char *source = precompiled->compile->source;
    g_autofree char *way = g_strndup(source, preamble->is_local ? folder_length(source) : 0);
    g_autofree char *both = g_strconcat(preamble->text, way, NULL);
    return path_for(top, flags, both);
}

/* Takes the preamble that saves most. A longer one holds more text, but fewer compiles share the
 * cost of precompiling it. */
static Precompiled *choose(const Precompiled *blank, const GPtrArray *preambles, const char *flags,
                           const char *folder)
{
    g_autofree char *census = census_take(blank->compile->source, folder);
    guint most = census_count(census, list_item(preambles, 0));
    guint least = MAX(COST_IN_COMPILES, most / SMALLEST_PART);
    g_autoptr(Precompiled) best = NULL;
    double best_saving = 0;
    for (guint i = preambles->len; i-- > 0;) {
        guint count = census_count(census, list_item(preambles, i));
        if (count <= least)
            continue;
        g_autoptr(Precompiled) next = g_new(Precompiled, 1);
        *next = *blank;
        next->preamble = list_item(preambles, i);
        next->folder = folder_for(next, flags, folder);
        double size = read_trial(next);
        double saving = size * (1 - (double)COST_IN_COMPILES / count);
        if (saving > best_saving) {
            g_clear_pointer(&best, precompiled_free);
            best = g_steal_pointer(&next);
            best_saving = saving;
        }
        /* No shorter one can save more. */
        if (size > 0 && size * (1 - (double)COST_IN_COMPILES / most) <= best_saving)
            break;
        if (size > 0)
            least = count;
    }
    return g_steal_pointer(&best);
}

/* FALSE if that fails, or the trial is stale. */
static gboolean make_ready(const Precompiled *precompiled)
{
    g_autofree char *stamp_path = file_of(precompiled, "stamp");
    g_autofree char *stamp = NULL;
    if (!g_file_get_contents(stamp_path, &stamp, NULL, NULL) || !stamp_is_current(stamp))
        return FALSE;
    int fd = lock(precompiled);
    g_autofree char *path = file_of(precompiled, "header.h.gch");
    gboolean is_ready = access(path, F_OK) == 0 ||
                        run_on_text(precompiled, precompiled->preamble->text, "-o", path, NULL);
    close(fd);
    if (!is_ready)
        precompiled_give_up(precompiled);
    return is_ready;
}

/* ccache also knows the header by its path. That of the link is the same in every flavour. */
static gboolean make_link(Precompiled *precompiled, const char *folder)
{
    const Compile *compile = precompiled->compile;
    g_autofree char *link = path_for(folder, compile->source, compile->object);
    precompiled->header = g_build_filename(link, "header.h", NULL);
    unlink(link);
    return symlink(precompiled->folder, link) == 0;
}

/* Some builds give each source flags of its own, so the first compile with any flags goes without.
 */
static gboolean is_first(const char *flags, const char *folder)
{
    g_autofree char *path = path_for(folder, flags, "");
    return mkdir(path, 0755) == 0;
}

Precompiled *precompiled_find(const Program *gcc, const Compile *compile, const char *folder)
{
    const char *const paths[] = {g_getenv("CPATH"), g_getenv("C_INCLUDE_PATH")};
    g_autofree char *given = strings_join(compile->flags, "\n");
    g_autofree char *flags = g_strjoin("\n\n", gcc->path, given, paths[0] ? paths[0] : "",
                                       paths[1] ? paths[1] : "", NULL);
    g_autoptr(GPtrArray) preambles = preambles_read(compile->source);
    if (is_first(flags, folder) || preambles->len == 0)
        return NULL;
    g_autoptr(Precompiled) chosen =
        choose(&(Precompiled){.gcc = gcc, .compile = compile}, preambles, flags, folder);
    return chosen && make_ready(chosen) && make_link(chosen, folder) ? g_steal_pointer(&chosen)
                                                                     : NULL;
}

const char *precompiled_header(const Precompiled *precompiled)
{
    return precompiled->header;
}

gboolean precompiled_add_dependencies(const Precompiled *precompiled, const char *path)
{
    g_autofree char *rules = NULL;
    if (!g_file_get_contents(path, &rules, NULL, NULL))
        return FALSE;
    const char *end = strchr(rules, '\n');
    while (end && end > rules && end[-1] == '\\')
        end = strchr(end + 1, '\n');
    g_autofree char *list = g_strjoinv(" \\\n ", precompiled->trial + HEADER_LINES);
    /* As with -MP: make goes on when one of the headers is deleted. */
    g_autofree char *more =
        end ? g_strdup_printf("%.*s \\\n %s%s%s:\n", (int)(end - rules), rules, list, end, list)
            : NULL;
    return more && write_file(path, more);
}

void precompiled_give_up(const Precompiled *precompiled)
{
    g_autofree char *path = file_of(precompiled, "trial");
    int fd = lock(precompiled);
    write_file(path, "");
    close(fd);
}
