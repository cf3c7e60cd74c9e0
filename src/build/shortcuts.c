#include "build/shortcuts.h"

#include "base/list.h"
#include "base/text.h"
#include "base/tree.h"
#include "build/ccache.h"
#include "build/remembered.h"
#include "wrapper/script.h"

#include <fcntl.h>
#include <string.h>

#define LIBTOOL_HOOK "libtool.sh"
#define LIBTOOL_SETTINGS_END "\n# ### END LIBTOOL CONFIG\n"
#define PRECOMPILED_FOLDER "precompiled"

struct Shortcuts {
    const Unit *unit;
    const char *source;
    GPtrArray *env;    /* for the commands that build and install */
    char *precompiled; /* on this host; NULL when no shortcut is taken */
    char *results;     /* the file of configure's remembered results; may be NULL */
    gboolean has_results;
    gboolean is_hooked;
};

void shortcuts_add_inputs(const Unit *unit, Digest *digest)
{
    digest_add_number(digest, unit->component->target->options.omits_tuning);
    FOR_EACH (const char, glob, unit->build->system->remember)
        digest_add(digest, glob);
}

static gboolean add_tools(Shortcuts *shortcuts, Workdir *workdir, GError **error)
{
    const Component *component = shortcuts->unit->component;
    g_autofree char *shipped = path_join(component->target->catalog->shipped, "deps", "sandbox");
    g_autofree char *tools = path_join(workdir->folder, "tools");
    g_autofree char *link = path_join(tools, path_below(FLAVOUR_LINK, BUILD_TOOLS));
    g_autofree char *flavour =
        path_join(component->target->options.prefix, component->names.flavour);
    sandbox_mount(workdir->sandbox, tools, BUILD_TOOLS, MOUNT_WRITABLE);
    /* libtool reads this before it finds out, and under any shell but bash then runs sed for each
     * file name. Every POSIX shell has ${name##pattern}. */
    sandbox_set(workdir->sandbox, "_G_HAVE_XSI_OPS", "yes");
    /* GCC has -fmacro-prefix-map from 8 on. */
    if (version_compare(component->root->gcc_version, "8") >= 0)
        strings_addf(shortcuts->env, FLAVOUR_VARIABLE "=%s", flavour);
    strings_add(shortcuts->env, PRECOMPILED_VARIABLE "=" BUILD_TOOLS "/" PRECOMPILED_FOLDER, NULL);
    shortcuts->precompiled = path_join(tools, PRECOMPILED_FOLDER);
    return tree_copy(shipped, tools, TREE_COPY, error) && link_make(flavour, link, error);
}

Shortcuts *shortcuts_open(const Builder *builder, const Unit *unit, Workdir *workdir,
                          const char *source, GError **error)
{
    g_autoptr(Shortcuts) shortcuts = g_new0(Shortcuts, 1);
    *shortcuts = (Shortcuts){.unit = unit, .source = source, .env = strings_new()};
    if (unit->component->target->options.omits_tuning || unit->build->system->is_prebuilt)
        return g_steal_pointer(&shortcuts);
    if (builder->may_use_ccache &&
        !ccache_lend(builder, unit, workdir->sandbox, shortcuts->env, error))
        return NULL;
    shortcuts->results = remembered_path(builder, unit, source);
    shortcuts->has_results =
        shortcuts->results && remembered_offer(shortcuts->results, workdir->sandbox);
    return add_tools(shortcuts, workdir, error) ? g_steal_pointer(&shortcuts) : NULL;
}

void shortcuts_free(Shortcuts *shortcuts)
{
    g_ptr_array_unref(shortcuts->env);
    g_free(shortcuts->precompiled);
    g_free(shortcuts->results);
    g_free(shortcuts);
}

/* The script keeps its time, so that make sees no change. */
static gboolean edit_libtool(const char *path, const char *old, const char *new, GError **error)
{
    struct stat status;
    g_autofree char *text =
        lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? file_read(path, NULL, NULL) : NULL;
    if (!text || !strstr(text, old))
        return TRUE;
    g_autofree char *edited = text_replace(text, old, new);
    const struct timespec times[] = {status.st_atim, status.st_mtim};
    return file_write(path, edited, error) &&
           ((chmod(path, status.st_mode) == 0 && utimensat(AT_FDCWD, path, times, 0) == 0) ||
            fail_errno(error, "cannot write %s", path));
}

#define HOOKED LIBTOOL_SETTINGS_END ". " BUILD_TOOLS "/" LIBTOOL_HOOK "\n"

static gboolean is_libtool(const TreeItem *item)
{
    return text_is(item->name, "libtool") || g_str_has_suffix(item->name, "/libtool");
}

/* Some builds install their libtool, so the hook is there only during make. */
static gboolean set_hook(Shortcuts *shortcuts, gboolean is_wanted, GError **error)
{
    if (is_wanted == shortcuts->is_hooked)
        return TRUE;
    shortcuts->is_hooked = is_wanted;
    g_autoptr(GPtrArray) items = tree_list(shortcuts->source, error);
    FOR_EACH (const TreeItem, item, items)
        if (is_libtool(item) && !edit_libtool(item->path, is_wanted ? LIBTOOL_SETTINGS_END : HOOKED,
                                              is_wanted ? HOOKED : LIBTOOL_SETTINGS_END, error))
            return FALSE;
    return items != NULL;
}

/* With a goal or a folder, it would not make what ahead.sh compiles. */
static gboolean makes_all(const GPtrArray *argv)
{
    FOR_EACH (const char, word, argv)
        if (!text_matches(word, word_index ? "^\\w+=" : "^make$"))
            return FALSE;
    return TRUE;
}

gboolean shortcuts_start_pass(const Shortcuts *shortcuts, GError **error)
{
    return !shortcuts->precompiled || (tree_remove(shortcuts->precompiled, error) &&
                                       folder_make(shortcuts->precompiled, error));
}

gboolean shortcuts_apply(Shortcuts *shortcuts, Phase phase, GPtrArray *argv, GPtrArray *env,
                         GError **error)
{
    /* configure records its flags, and --cache-file would be one. */
    if (shortcuts->has_results && phase == PHASE_CONFIGURE)
        strings_add(env, "CONFIG_SITE=" BUILD_RESULTS, NULL);
    if (!shortcuts->precompiled || (phase != PHASE_BUILD && phase != PHASE_INSTALL))
        return TRUE;
    strings_extend(env, shortcuts->env);
    if (!shortcuts->unit->build->system->is_tunable)
        return TRUE;
    if (phase == PHASE_BUILD && makes_all(argv)) {
        g_ptr_array_insert(argv, 0, g_strdup(BUILD_TOOLS "/ahead.sh"));
        g_ptr_array_insert(argv, 0, g_strdup("sh"));
    }
    return set_hook(shortcuts, phase == PHASE_BUILD, error);
}

gboolean shortcuts_remember(const Shortcuts *shortcuts, GError **error)
{
    return !shortcuts->results || remembered_keep(shortcuts->results, shortcuts->source,
                                                  shortcuts->unit->build->system->remember, error);
}
