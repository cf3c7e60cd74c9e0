#include "base/digest.h"
#include "base/list.h"
#include "base/text.h"
#include "base/tree.h"
#include "build/bootstrap.h"
#include "build/covers.h"
#include "build/finish.h"
#include "build/host_inputs.h"
#include "build/modes.h"
#include "build/needed_libraries.h"
#include "build/search_links.h"
#include "build/shortcuts.h"
#include "build/steps.h"
#include "build/unknown_flags.h"
#include "build/wrappers.h"
#include "fetch/unpack.h"
#include "model/paths.h"
#include "plan/checkout.h"
#include "plan/commands.h"
#include "plan/places.h"

#include <string.h>

typedef struct {
    const Builder *builder;
    const Unit *unit;
    const char *source_tree;
} UnitJob;

static char *find_part_source(const UnitJob *job, GError **error)
{
    const Part *part = job->unit->part;
    g_autofree char *parent = g_path_get_dirname(part->source);
    g_autofree char *glob = g_path_get_basename(part->source);
    g_autofree char *folder = path_join(job->source_tree, parent);
    g_autoptr(GPtrArray) names = folder_list(folder);
    g_autoptr(GPtrArray) found = strings_new();
    FOR_EACH (const char, name, names)
        if (glob_matches(glob, name))
            g_ptr_array_add(found, path_join(folder, name));
    if (found->len != 1)
        return fail_null(error, ERROR_INPUT,
                         "%s: '%s' matches %u files or folders in %s's source\nIt must match one; "
                         "see %s",
                         part->where, part->source, found->len, job->unit->component->name, folder);
    return g_strdup(list_item(found, 0));
}

/* A copy, because builds write into their source. */
static gboolean bring_source(const UnitJob *job, const char *folder, GError **error)
{
    const Part *part = job->unit->part;
    if (!part)
        return tree_copy(job->source_tree, folder, TREE_COPY, error);
    g_autofree char *from = find_part_source(job, error);
    if (!from)
        return FALSE;
    if (!path_is_folder(from))
        return (part->build.system->is_prebuilt ? unpack_prebuilt
                                                : unpack_source)(from, part->source, folder, error);
    g_autoptr(GPtrArray) contents = folder_list(from);
    if (contents->len == 0)
        return fail(error, ERROR_INPUT, "%s in the source of %s is empty, like a git submodule\n%s",
                    part->source, job->unit->component->name,
                    checkout_submodule_advice(job->unit->component));
    return tree_copy(from, folder, TREE_COPY, error);
}

/* The folder that appears at a component's final prefix. Its Units share it. */
static char *mount_prefix(Workdir *workdir, const Component *owner)
{
    char *merged = path_join(workdir->folder, "uses", owner->name);
    if (!list_find(workdir->sandbox->mounts, owner->names.prefix))
        sandbox_mount(workdir->sandbox, merged, owner->names.prefix, MOUNT_READ_ONLY);
    return merged;
}

/* Empty files in place of the programs of parts that are still being built. */
static gboolean add_stand_ins(const Unit *unit, Workdir *workdir, GError **error)
{
    FOR_EACH (const Pair, part, unit->beside) {
        FOR_EACH (const char, program, part->values) {
            g_autofree char *merged = mount_prefix(workdir, unit->component);
            g_autofree char *name = path_join(BUNDLED_FOLDER, program);
            g_autofree char *path = path_in_root(merged, name);
            if (!path || path_exists(path))
                continue;
            if (!file_write(path, "", error))
                return FALSE;
            chmod(path, 0755);
        }
    }
    return TRUE;
}

/* Builds run programs that they have linked, and those load the SDK from its place on the nodes. */
static void mount_sdk_runtime(const UnitJob *job, const Sdk *sdk, Sandbox *sandbox)
{
    const char *inside = list_item(sdk->run_paths, 0);
    const Root *root = builder_root(job->builder, job->unit->component);
    g_autofree char *own = inside ? path_in_root(root->tree, inside) : NULL;
    g_autofree char *libraries = path_join(sdk->folder, "lib");
    if (own && !path_exists(own) && !list_find(sandbox->mounts, inside))
        sandbox_mount(sandbox, libraries, inside, MOUNT_READ_ONLY);
}

static gboolean mount_earlier(const UnitJob *job, const GPtrArray *closure, Workdir *workdir,
                              GError **error)
{
    FOR_EACH (const Unit, earlier, closure) {
        g_autofree char *installed = path_join(earlier->tree, earlier->component->names.prefix);
        g_autofree char *merged = mount_prefix(workdir, earlier->component);
        if (!tree_copy(installed, merged, TREE_SHARE, error))
            return FALSE;
    }
    FOR_EACH (const Sdk, sdk, unit_sdks(job->unit)) {
        sandbox_mount(workdir->sandbox, sdk->folder, sdk->view, MOUNT_READ_ONLY);
        mount_sdk_runtime(job, sdk, workdir->sandbox);
        FOR_EACH (const char, folder, sdk->mounts) {
            g_autofree char *inside = path_join(BUILD_INSTALLED_SDKS, folder);
            sandbox_mount(workdir->sandbox, folder, inside, MOUNT_READ_ONLY);
        }
        g_autofree char *whole = path_join(BUILD_INSTALLED_SDKS, sdk->name);
        if (sdk->unpacked)
            sandbox_mount(workdir->sandbox, sdk->unpacked, whole, MOUNT_READ_ONLY);
    }
    FOR_EACH (const BuildMount, mount, job->unit->component->target->mounts)
        sandbox_mount(workdir->sandbox, mount->from, mount->path, MOUNT_READ_ONLY);
    return add_stand_ins(job->unit, workdir, error);
}

static const char *phase_name(const UnitCommand *command)
{
    static const char *const names[PHASE_COUNT] = {"configure", "build", "install", "test"};
    return command->phase == PHASE_BUILD && text_is(list_item(command->argv, 0), "make")
               ? "make"
               : names[command->phase];
}

static gboolean names_jobs(const GPtrArray *words)
{
    FOR_EACH (const char, word, words)
        if (strstr(word, JOBS_VALUE))
            return TRUE;
    return FALSE;
}

static GPtrArray *with_jobs(const GPtrArray *words, guint jobs)
{
    g_autofree char *number = g_strdup_printf("%u", jobs);
    GPtrArray *filled = strings_new();
    FOR_EACH (const char, word, words)
        g_ptr_array_add(filled, text_replace(word, JOBS_VALUE, number));
    return filled;
}

/* For a program that knows no jobserver: it keeps the slots that are free when it starts. */
static gboolean run_with_slots(const UnitJob *job, Workdir *workdir, const char *phase,
                               const Process *process, GError **error)
{
    Jobserver *jobserver = job->builder->jobserver;
    guint taken = jobserver_take_free(jobserver);
    g_autoptr(GPtrArray) argv = with_jobs(process->argv, taken + 1);
    g_autoptr(GPtrArray) env = with_jobs(workdir->sandbox->env, taken + 1);
    strings_extend(env, process->env);
    strings_addf(env, "MAKEFLAGS=-j%u", taken + 1);
    gboolean is_done = workdir_run(workdir, phase, &(Process){.argv = argv, .env = env}, error);
    while (taken-- > 0)
        jobserver_release(jobserver);
    return is_done;
}

static gboolean run_command(const UnitJob *job, Workdir *workdir, Shortcuts *shortcuts,
                            const UnitCommand *command, GError **error)
{
    g_autoptr(GPtrArray) argv = strings_new();
    g_autoptr(GPtrArray) env = strings_new();
    strings_extend(argv, command->argv);
    if (!shortcuts_apply(shortcuts, command->phase, argv, env, error))
        return FALSE;
    Process process = {.argv = argv, .env = env, .shown = command->argv};
    if (names_jobs(argv) || names_jobs(workdir->sandbox->env))
        return run_with_slots(job, workdir, phase_name(command), &process, error);
    g_autoptr(JobClient) client = NULL;
    if (command->phase != PHASE_CONFIGURE) {
        client = job_client_new(job->builder->jobserver, error);
        if (!client)
            return FALSE;
        strings_extend(env, client->env);
        process.passed_fds = client->fds;
    }
    return workdir_run(workdir, phase_name(command), &process, error);
}

static gboolean configure(const UnitJob *job, const Pair *pass, Workdir *workdir,
                          Shortcuts *shortcuts, GError **error)
{
    FOR_EACH (const UnitCommand, command, job->unit->commands) {
        if (command->pass == pass && command->phase == PHASE_CONFIGURE &&
            !run_command(job, workdir, shortcuts, command, error)) {
            unknown_flags_advise(job->unit, workdir, error);
            return FALSE;
        }
    }
    return unknown_flags_refuse(job->unit, workdir, error);
}

static gboolean build_and_install(const UnitJob *job, const Pair *pass, Workdir *workdir,
                                  Shortcuts *shortcuts, GError **error)
{
    if (!shortcuts_start_pass(shortcuts, error) || !configure(job, pass, workdir, shortcuts, error))
        return FALSE;
    FOR_EACH (const UnitCommand, command, job->unit->commands)
        if (command->pass == pass &&
            (command->phase == PHASE_BUILD || command->phase == PHASE_INSTALL) &&
            !run_command(job, workdir, shortcuts, command, error))
            return FALSE;
    return TRUE;
}

/* Tests find the finished files at their prefix, as a component built on this one would. */
static gboolean run_tests(const UnitJob *job, Workdir *workdir, Shortcuts *shortcuts,
                          const Finishing *finishing, GError **error)
{
    const Unit *unit = job->unit;
    if (!unit->build->runs_tests)
        return TRUE;
    g_autofree char *installed = path_in_root(finishing->stage, unit->component->names.prefix);
    g_autofree char *merged = mount_prefix(workdir, unit->component);
    if (!tree_copy(installed, merged, TREE_SHARE, error))
        return FALSE;
    /* No test may change what ships. */
    Mount *stage = list_find(workdir->sandbox->mounts, BUILD_STAGE);
    stage->mode = MOUNT_READ_ONLY;
    g_autoptr(GPtrArray) with_own = g_ptr_array_new();
    FOR_EACH (Unit, earlier, finishing->earlier)
        g_ptr_array_add(with_own, earlier);
    g_ptr_array_add(with_own, (gpointer)unit);
    g_autoptr(GPtrArray) env = unit_environment(unit, with_own, with_own, finishing->stage);
    strings_extend(workdir->sandbox->env, env);
    FOR_EACH (const UnitCommand, command, unit->commands)
        if (command->phase == PHASE_TEST && !run_command(job, workdir, shortcuts, command, error))
            return FALSE;
    return TRUE;
}

/* For a part, or for an archive that was not at hand when the build was planned. */
static gboolean provide_configure(const UnitJob *job, Workdir *workdir, const char *folder,
                                  GError **error)
{
    return !job->unit->build->system->bootstraps || !checkout_lacks_configure(folder) ||
           bootstrap_run(job->unit->component, workdir, folder, error);
}

/* Gives this host's path of the folder in which the commands start. */
static char *enter_source(const Unit *unit, Workdir *workdir, const char *source, GError **error)
{
    const char *subfolder = unit->build->subfolder;
    g_autofree char *inside = path_join(BUILD_SOURCE, subfolder);
    g_autofree char *folder = subfolder ? path_in_root(source, subfolder) : g_strdup(source);
    if (folder && path_is_folder(folder)) {
        sandbox_start_in(workdir->sandbox, inside);
        return g_steal_pointer(&folder);
    }
    g_autoptr(GPtrArray) names = folder_list(source);
    g_autofree char *advice = text_suggest(subfolder, names);
    return fail_null(error, ERROR_INPUT, "%s: the source of %s has no folder '%s'\n%s",
                     unit->build->where, unit->name, subfolder, advice);
}

/* Each pass starts from the pristine source, and installs over the earlier ones. */
static gboolean run_passes(const UnitJob *job, Workdir *workdir, const char *source,
                           const char *folder, Shortcuts *shortcuts, GError **error)
{
    for (guint i = 0; i < unit_pass_count(job->unit); i++) {
        if (i > 0 &&
            (!tree_remove(source, error) || !bring_source(job, source, error) ||
             !modes_make_plain(source, error) || !provide_configure(job, workdir, folder, error)))
            return FALSE;
        if (!build_and_install(job, list_item(job->unit->passes, i), workdir, shortcuts, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean fill(const char *entry, gpointer data, GError **error)
{
    const UnitJob *job = data;
    const Unit *unit = job->unit;
    g_autoptr(Workdir) workdir =
        builder_open_workdir(job->builder, unit->component, unit->name, error);
    const Root *root = builder_root(job->builder, unit->component);
    if (!workdir || !wrappers_install(unit, root, workdir, error) ||
        !covers_install(unit->component->target, root, workdir, error))
        return FALSE;
    g_autofree char *source = path_join(workdir->folder, "source");
    g_autofree char *stage = path_join(workdir->folder, "stage");
    sandbox_mount(workdir->sandbox, source, BUILD_SOURCE, MOUNT_WRITABLE);
    sandbox_mount(workdir->sandbox, stage, BUILD_STAGE, MOUNT_WRITABLE);
    const GPtrArray *closure = unit_closure(unit);
    const GPtrArray *at_run_time = units_at_run_time(unit, closure);
    g_autoptr(GPtrArray) env = unit_environment(unit, closure, at_run_time, stage);
    strings_extend(workdir->sandbox->env, env);
    g_autofree char *folder =
        bring_source(job, source, error) ? enter_source(unit, workdir, source, error) : NULL;
    if (!folder || !modes_prepare(source, stage, error) ||
        !mount_earlier(job, closure, workdir, error) ||
        !wrappers_check_cpu(unit->component, workdir, error) ||
        !provide_configure(job, workdir, folder, error))
        return FALSE;
    g_autoptr(Shortcuts) shortcuts = shortcuts_open(job->builder, unit, workdir, folder, error);
    if (!shortcuts || !run_passes(job, workdir, source, folder, shortcuts, error))
        return FALSE;
    const Finishing finishing = {
        unit->component->target, unit, closure, at_run_time, workdir, source, stage, entry};
    const GPtrArray *abi = builder_root(job->builder, unit->component)->abi;
    return finish_stage(&finishing, error) && needed_libraries_reach(&finishing, abi, error) &&
           search_links_make(&finishing, abi, error) &&
           run_tests(job, workdir, shortcuts, &finishing, error) &&
           host_inputs_check(unit->component->target, root, unit_sdks(unit), error) &&
           shortcuts_remember(shortcuts, error) && workdir_deliver(workdir, stage, entry, error);
}

static void add_commands(const Unit *unit, Json *inputs)
{
    g_autoptr(GPtrArray) lines = strings_new();
    FOR_EACH (const UnitCommand, command, unit->commands) {
        const UnitCommand *next = list_item(unit->commands, command_index + 1);
        strings_extend(lines, command->argv);
        if (next && next->pass == command->pass && next->phase == command->phase) {
            strings_addf(lines, "; (%u arguments)", command->argv->len);
            continue;
        }
        g_autofree char *name =
            g_strdup_printf("the %s command%s%s", phase_name(command), command->pass ? " for " : "",
                            command->pass ? command->pass->name : "");
        json_set_strings(inputs, name, lines);
        g_ptr_array_set_size(lines, 0);
    }
}

/* The keys of the Units just before it stand for all earlier ones. */
static void add_environment(const Unit *unit, Digest *digest)
{
    const Component *component = unit->component;
    g_autoptr(GPtrArray) at_run_time = g_ptr_array_new();
    FOR_EACH (Unit, earlier, unit->after)
        if (earlier->component == component ||
            g_ptr_array_find(component->uses, earlier->component, NULL))
            g_ptr_array_add(at_run_time, earlier);
    g_autoptr(GPtrArray) env = unit_environment(unit, unit->after, at_run_time, NULL);
    digest_add_strings(digest, env);
    FOR_EACH (const Unit, earlier, component->is_application ? unit->after : NULL)
        digest_add(digest, earlier->exports);
    /* Its tests also get what it hands on. */
    if (unit->build->runs_tests) {
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        g_ptr_array_add(own, (gpointer)unit);
        g_autoptr(GPtrArray) own_env = unit_environment(unit, own, own, NULL);
        digest_add_strings(digest, own_env);
    }
    wrappers_add_inputs(unit, digest);
}

static Json *inputs_of(const UnitJob *job, const Step *source)
{
    const Unit *unit = job->unit;
    Json *inputs = json_object_new_object();
    json_set(inputs, "the build root", builder_root(job->builder, unit->component)->key);
    json_set(inputs, source->slot.step, source->slot.key);
    json_set(inputs, "its place in the source", unit->part ? unit->part->source : NULL);
    json_set(inputs, "the subfolder", unit->build->subfolder);
    FOR_EACH (const Unit, earlier, unit->after)
        json_set(inputs, earlier->name, earlier->key);
    FOR_EACH (const Sdk, sdk, unit_sdks(unit))
        json_set(inputs, arena_printf(unit->component->target->arena, "the %s SDK", sdk->name),
                 sdk->key);
    FOR_EACH (const BuildMount, mount, unit->component->target->mounts)
        json_set(inputs, arena_printf(unit->component->target->arena, "the mount %s", mount->path),
                 mount->key);
    add_commands(unit, inputs);
    if (list_item(unit->passes, 0)) {
        g_autoptr(GPtrArray) order = list_names(unit->passes);
        json_set_strings(inputs, "the passes", order);
    }
    FOR_EACH (const Pair, part, unit->beside)
        json_set_strings(inputs,
                         arena_printf(unit->component->target->arena, "beside %s", part->name),
                         part->values);
    unknown_flags_add_inputs(unit, inputs);
    g_autoptr(Digest) environment = digest_new();
    g_autoptr(Digest) tuning = digest_new();
    g_autoptr(Digest) finishing = digest_new();
    add_environment(unit, environment);
    shortcuts_add_inputs(unit, tuning);
    finish_add_inputs(unit, finishing);
    digest_add_strings(finishing, places_of_libraries(unit->component->target));
    json_set(inputs, "the environment",
             arena_take(unit->component->target->arena, digest_key(environment)));
    json_set(inputs, "the tuning", arena_take(unit->component->target->arena, digest_key(tuning)));
    json_set(inputs, "the finishing",
             arena_take(unit->component->target->arena, digest_key(finishing)));
    return inputs;
}

Step *unit_step_new(const Builder *builder, Unit *unit, const Step *source)
{
    Arena *arena = builder->arena;
    UnitJob *job = arena_new0(arena, UnitJob);
    *job = (UnitJob){builder, unit, step_path(arena, source, "tree")};
    g_autoptr(Json) inputs = inputs_of(job, source);
    Step *step = builder_new_step(builder, unit->component, "steps", unit->name, inputs);
    step->fill = fill;
    step->data = job;
    unit->key = step->slot.key;
    unit->exports = unit_exports(unit);
    unit->tree = step_path(arena, step, "tree");
    unit->log = step_path(arena, step, "log");
    return step;
}
