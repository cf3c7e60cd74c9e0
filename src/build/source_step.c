#include "base/digest.h"
#include "base/list.h"
#include "base/text.h"
#include "base/tree.h"
#include "build/bootstrap.h"
#include "build/conda_package.h"
#include "build/covers.h"
#include "build/host_inputs.h"
#include "build/leftovers.h"
#include "build/steps.h"
#include "build/wrappers.h"
#include "fetch/unpack.h"
#include "model/paths.h"
#include "plan/checkout.h"
#include "plan/wrappers.h"

#include <fcntl.h>

/* The step's key can be made hours before the step runs. So the step works on the very bytes that
 * were hashed: those in memory, or a copy that is hashed again. */

typedef struct {
    const char *name;
    const char *text;
    gsize size;
} Patch;

typedef struct {
    const Builder *builder;
    const Component *component;
    const char *name;
    GPtrArray *patches;
} SourceJob;

static gboolean copy_folder(const Source *source, const char *tree, GError **error)
{
    g_autofree char *hash =
        tree_copy(source->path, tree, TREE_COPY, error) ? checkout_hash(source, tree, error) : NULL;
    return hash && (text_is(hash, source->sha256) || input_has_changed(source->path, error));
}

static gboolean copy_archive(const Source *source, const char *copy, GError **error)
{
    g_autofree char *sum = file_copy(source->path, copy, error) ? file_sha256(copy, error) : NULL;
    return sum && (text_is(sum, source->sha256) || input_has_changed(source->path, error));
}

static gboolean unpack(const SourceJob *job, const Source *source, const Workdir *workdir,
                       const char *tree, GError **error)
{
    g_autofree char *downloads = fetch_folder(job->builder->cache);
    g_autofree char *archive =
        path_join(source->path ? workdir->folder : downloads, source->sha256);
    if (source->path && !copy_archive(source, archive, error))
        return FALSE;
    if (!job->component->recipe->build.system->is_prebuilt)
        return unpack_source(archive, source->file_name, tree, error);
    return unpack_prebuilt(archive, source->file_name, tree, error) &&
           (!archive_is_conda(source->file_name) ||
            conda_package_adopt(job->component, tree, source->file_name, error));
}

/* Nothing is written through a link that an earlier archive has. */
static gboolean lay_over(const char *from, const char *tree, const char *what, GError **error)
{
    g_autoptr(GPtrArray) items = tree_list(from, error);
    FOR_EACH (const TreeItem, item, items) {
        g_autofree char *path = path_join(tree, item->name);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) != S_ISDIR(item->status.st_mode))
            return fail(error, ERROR_INPUT,
                        "cannot unpack %s over the archives before it: %s is a folder in only one "
                        "of them\nCheck 'more-archives' in the recipe.",
                        what, item->name);
        if (!tree_copy_item(item, path, TREE_SHARE, error))
            return FALSE;
    }
    return items && tree_remove(from, error);
}

static gboolean bring_source(const SourceJob *job, const Workdir *workdir, const char *tree,
                             GError **error)
{
    const Source *source = &job->component->source;
    if (source->is_folder)
        return copy_folder(source, tree, error);
    if (!unpack(job, source, workdir, tree, error))
        return FALSE;
    g_autofree char *apart = path_join(workdir->folder, "more");
    FOR_EACH (const Source, more, source->more) {
        g_autofree char *folder = path_join(apart, more->into);
        if (!folder_make_parent(folder, error) || !unpack(job, more, workdir, folder, error) ||
            !lay_over(apart, tree, more->file_name, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_patch(const Patch *patch, const char *path, GError **error)
{
    g_auto(Fd) fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    return (fd >= 0 && fd_write(fd, patch->text, patch->size)) ||
           fail_errno(error, "cannot write %s", path);
}

static gboolean apply_patches(const SourceJob *job, Workdir *workdir, GError **error)
{
    FOR_EACH (const Patch, patch, job->patches) {
        g_autofree char *name = g_strdup_printf("%u-%s", patch_index + 1, patch->name);
        g_autofree char *outside = path_join(workdir->folder, name);
        g_autofree char *inside = path_join(BUILD_PATCHES, name);
        sandbox_mount(workdir->sandbox, outside, inside, MOUNT_READ_ONLY);
        g_autoptr(GPtrArray) argv = strings_new();
        strings_add(argv, "patch", "-p1", "--batch", "--forward", "--no-backup-if-mismatch",
                    "--input", inside, NULL);
        g_autofree char *phase = g_strconcat("patch ", patch->name, NULL);
        if (!write_patch(patch, outside, error) ||
            !workdir_run(workdir, phase, &(Process){.argv = argv}, error))
            return FALSE;
    }
    return TRUE;
}

/* What `prepare` makes may ship, so it gets the main tree's compilers and covers. */
static const Unit *main_unit(const Component *component)
{
    return list_item(component->units, component->units->len - 1);
}

static gboolean prepare(const SourceJob *job, Workdir *workdir, GError **error)
{
    const Component *component = job->component;
    const Root *root = builder_root(job->builder, component);
    if (component->total.prepare->len == 0)
        return TRUE;
    if (component_is_wrapped(component)) {
        FOR_EACH (const BuildMount, mount, component->target->mounts)
            sandbox_mount(workdir->sandbox, mount->from, mount->path, MOUNT_READ_ONLY);
        sandbox_set(workdir->sandbox, "PATH", BUILD_WRAPPERS_PATH ":" SYSTEM_PATH);
    }
    g_autofree char *time =
        g_strdup_printf("%" G_GINT64_FORMAT, component->target->options.timestamp);
    sandbox_set(workdir->sandbox, "SOURCE_DATE_EPOCH", time);
    if (!wrappers_install(main_unit(component), root, workdir, error) ||
        !covers_install(component->target, root, workdir, error))
        return FALSE;
    FOR_EACH (const GPtrArray, command, component->total.prepare)
        if (!workdir_run(workdir, "prepare", &(Process){.argv = command}, error))
            return FALSE;
    return TRUE;
}

/* Plain unpacking gives the same tree for every root. */
static gboolean depends_on_root(const Component *component)
{
    return component->total.prepare->len || component->source.is_bootstrapped ||
           leftovers_need_root(component);
}

static gboolean fill(const char *entry, gpointer data, GError **error)
{
    const SourceJob *job = data;
    const Component *component = job->component;
    g_autoptr(Workdir) workdir = builder_open_workdir(job->builder, component, job->name, error);
    if (!workdir)
        return FALSE;
    g_autofree char *tree = path_join(workdir->folder, "source");
    sandbox_mount(workdir->sandbox, tree, BUILD_SOURCE, MOUNT_WRITABLE);
    sandbox_start_in(workdir->sandbox, BUILD_SOURCE);
    const Root *root = builder_root(job->builder, component);
    return bring_source(job, workdir, tree, error) &&
           leftovers_clear(component, workdir, tree, error) && apply_patches(job, workdir, error) &&
           (!component->source.is_bootstrapped || bootstrap_run(component, workdir, tree, error)) &&
           prepare(job, workdir, error) &&
           (!depends_on_root(component) ||
            host_inputs_check(component->target, root, NULL, error)) &&
           workdir_deliver(workdir, tree, entry, error);
}

static gboolean read_patches(const SourceJob *job, Json *inputs, GPtrArray *sums, GError **error)
{
    Arena *arena = job->builder->arena;
    FOR_EACH (const char, path, job->component->total.patches) {
        Patch *patch = arena_new0(arena, Patch);
        patch->name = arena_take(arena, g_path_get_basename(path));
        patch->text = arena_take(arena, file_read(path, &patch->size, error));
        if (!patch->text)
            return FALSE;
        g_ptr_array_add(job->patches, patch);
        g_autofree char *name = g_strdup_printf("patch %u, %s,", path_index + 1, patch->name);
        g_autofree char *sum = g_compute_checksum_for_data(
            G_CHECKSUM_SHA256, (const guchar *)patch->text, patch->size);
        json_set(inputs, name, sum);
        pairs_add(arena, sums, patch->name, sum);
    }
    return TRUE;
}

static void add_compilers(const Unit *unit, Json *inputs)
{
    g_autoptr(Digest) digest = digest_new();
    wrappers_add_inputs(unit, digest);
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        digest_add(digest, component_real_compiler(unit->component, &languages[i]));
    FOR_EACH (const BuildMount, mount, unit->component->target->mounts)
        digest_add(digest, mount->key);
    g_autofree char *key = digest_key(digest);
    json_set(inputs, "the compiler for 'prepare'", key);
}

static void add_archives(const Component *component, Json *inputs)
{
    g_autoptr(GPtrArray) archives = source_archives(&component->source);
    FOR_EACH (const Source, source, archives) {
        g_autofree char *name = g_strdup_printf("archive %u", source_index + 1);
        json_set(inputs, source_index ? name : "the source", source->sha256);
        g_autofree char *place = g_strdup_printf("the folder of %s", name);
        json_set(inputs, place, source->into);
        if (archive_is_conda(source->file_name))
            json_set(inputs, "the prefix", component->names.prefix);
    }
}

Step *source_step_new(const Builder *builder, Component *component, GError **error)
{
    Arena *arena = builder->arena;
    SourceJob *job = arena_new0(arena, SourceJob);
    *job = (SourceJob){builder, component, arena_printf(arena, "%s source", component->name),
                       arena_list(arena)};
    g_autoptr(Json) inputs = json_object_new_object();
    add_archives(component, inputs);
    json_set(inputs, "the build root",
             depends_on_root(component) ? builder_root(builder, component)->key : NULL);
    if (component->recipe->build.system->is_prebuilt)
        json_set(inputs, "prebuilt", "yes");
    if (component->source.is_bootstrapped)
        json_set(inputs, "autogen", "yes");
    leftovers_add_inputs(component, inputs);
    component->source.patch_sums = arena_list(arena);
    if (!read_patches(job, inputs, component->source.patch_sums, error))
        return NULL;
    FOR_EACH (const GPtrArray, command, component->total.prepare) {
        g_autofree char *name = g_strdup_printf("prepare command %u", command_index + 1);
        json_set_strings(inputs, name, command);
    }
    if (component->total.prepare->len)
        json_set_number(inputs, "the time", component->target->options.timestamp);
    if (component->total.prepare->len && component_is_wrapped(component))
        add_compilers(main_unit(component), inputs);
    Step *step = builder_new_step(builder, component, "sources", job->name, inputs);
    /* It is read through before anything is made from it. Only the SBOM reads it at other times. */
    const Recipe *recipe = component->recipe;
    if (builder->trusts_sources && !component->source.is_folder && !recipe->parts->len &&
        !recipe->embedded->len)
        cache_trust(&step->slot);
    step->fill = fill;
    step->data = job;
    component->source.tree = step_path(arena, step, "tree");
    return step;
}
