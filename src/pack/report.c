#include "pack/report.h"

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "model/client.h"
#include "model/report_file.h"
#include "pack/hierarchy.h"
#include "plan/needed_repos.h"
#include "plan/releases.h"

static void describe_route(const Plan *plan, const Component *component, Json *item)
{
    g_autoptr(GPtrArray) route = hierarchy_route(plan, component);
    json_set_strings(item, "hierarchy", route);
}

static void describe_component(const Plan *plan, const Component *component, Json *item)
{
    const Source *source = &component->source;
    json_set(item, "name", component->name);
    json_set(item, "summary", component->recipe->summary);
    json_set(item, "version", component->version->name);
    json_set(item, "release",
             arena_printf(plan->arena, "%" G_GINT64_FORMAT, release_of(plan, component->name)));
    json_set(item, "flavour", component->names.flavour);
    json_set_flag(item, "cpu-only", component->recipe->is_cpu_only);
    json_set_flag(item, "links-gpu", component_links_gpu(component));
    json_set(item, "mpi", component->mpi ? component->mpi->name : NULL);
    json_set(item, "root", component->root->name);
    json_set(item, "prefix", component->names.prefix);
    json_set(item, "module", component->names.module);
    describe_route(plan, component, item);
    json_set(item, "settings", component->names.config_folder);
    json_set_flag(item, "has-checks",
                  catalog_find(plan->target->catalog, DATA_CHECKS, component->name, NULL) != NULL);
    json_set_flag(item, "shipped-recipe",
                  catalog_is_shipped(plan->target->catalog, DATA_RECIPE, component->name));
    Json *origin = json_add_object(item, "source");
    g_autofree char *url = text_redact(source->url);
    json_set(origin, "url", source->is_folder ? NULL : url);
    json_set(origin, "path", source->path);
    json_set(origin, source->is_folder ? "folder-hash" : "sha256", source->sha256);
    source_describe_more(source, origin);
    json_set_flag(item, "repacked", component->recipe->build.system->is_prebuilt);
    json_set(item, "redistribution",
             component->is_shipped ? component->recipe->redistribution : NULL);
    json_set_strings(item, "patches", component->total.patches);
    json_set_strings(item, "flags", component->total.flags);
    Json *passes = component->total.passes->len ? json_add_object(item, "passes") : NULL;
    FOR_EACH (const Pair, pass, component->total.passes)
        json_set_strings(passes, pass->name, pass->values);
    json_set_strings(item, "expect", component->total.expect);
    Json *parts = json_add_array(item, "parts");
    FOR_EACH (const Unit, unit, component->units) {
        Json *part = unit->part ? json_append_object(parts) : NULL;
        if (part) {
            json_set(part, "name", unit->part->name);
            json_set_strings(part, "flags", unit->flags);
        }
    }
    json_set_flag(item, "tuned", !component->target->options.omits_tuning);
}

Json *report_plan(const Plan *plan)
{
    Json *report = json_object_new_object();
    json_set_number(report, "format", REPORT_FORMAT);
    json_set(report, "hpcpkg", HPCPKG_VERSION);
    json_set(report, "name", plan->name);
    json_set(report, "distro", plan->target->distro->name);
    json_set(report, "arch", host_architecture());
    json_set(report, "stack", plan->stack->name);
    json_set(report, "summary", plan_summary(plan));
    json_set(report, "version", plan->stack->version);
    json_set(report, "flavour", plan->flavour);
    json_set(report, "site", plan->selection->site ? plan->selection->site->name : NULL);
    plan_describe_choices(plan, report);
    plan_describe_site(plan, report);
    json_set_flag(report, "debuginfo", plan->target->options.wants_debuginfo);
    Json *root = json_add_object(report, "root");
    json_set(root, "kind", target_root_name(plan->target));
    const RootSpec *first = list_item(plan->roots, 0);
    json_set(root, "gcc", first->gcc_version);
    json_set(root, "glibc", first->libc_version);
    json_set_number(root, "packages", root_specs_packages(plan->arena, plan->roots)->len);
    g_autoptr(GPtrArray) unchecked = target_unchecked_repos(plan->target);
    g_autoptr(GPtrArray) unchecked_names = list_names(unchecked);
    json_set_strings(report, "unchecked-repositories", unchecked_names);
    Json *sdks = json_add_array(report, "sdks");
    FOR_EACH (const Sdk, sdk, plan->target->sdks) {
        Json *item = json_append_object(sdks);
        json_set(item, "name", sdk->name);
        json_set(item, "version", sdk->version);
        json_set(item, "from", sdk->spec ? sdk_origin(sdk) : sdk->installed);
        json_set(item, "runtime", sdk->runtime);
        json_set_strings(item, "run-paths", sdk->run_paths);
        json_set_strings(item, "architectures", sdk->architectures);
        json_set(item, "key", sdk_fullest(sdk)->key);
        json_set_flag(item, "is-dependency", sdk->distro == plan->target->distro);
    }
    Json *components = json_add_array(report, "components");
    const GPtrArray *shipped = plan_components(plan, TRUE);
    FOR_EACH (const Component, component, shipped)
        describe_component(plan, component, json_append_object(components));
    const GPtrArray *tools = plan_components(plan, FALSE);
    Json *build_only = tools->len ? json_add_array(report, "build-only") : NULL;
    FOR_EACH (const Component, component, tools)
        describe_component(plan, component, json_append_object(build_only));
    return report;
}

void report_add_roots(Json *report, const GPtrArray *roots)
{
    const Root *largest = list_item(roots, 0);
    Json *items = json_add_array(report, "roots");
    FOR_EACH (const Root, root, roots) {
        Json *item = json_append_object(items);
        json_set(item, "name", root->spec->name);
        json_set(item, "key", root->key);
        json_set(item, "gcc", root->spec->gcc_version);
        json_set(item, "glibc", root->spec->libc_version);
        g_autoptr(GPtrArray) names = list_names(root->spec->components);
        json_set_strings(item, "components", names);
        json_set_number(item, "packages", root->spec->packages->len);
        largest = root->spec->packages->len > largest->spec->packages->len ? root : largest;
    }
    json_set(json_get(report, "root"), "key", largest->key);
}

static gboolean describe_package(Arena *arena, Package *package, Json *item, GError **error)
{
    const char *sha256 = package_sha256(arena, package, error);
    if (!sha256)
        return FALSE;
    gint64 size = file_size(package->path);
    if (size < 0)
        return fail_errno(error, "cannot read %s", package->path);
    json_set(item, "name", package->name);
    json_set(item, "version", package->version);
    json_set(item, "release", package->release);
    json_set(item, "component", package->component ? package->component->name : NULL);
    json_set(item, "file", package->file_name);
    json_set_number(item, "size", size);
    json_set(item, "sha256", sha256);
    g_autoptr(GPtrArray) requirements = list_names(package->requirements);
    g_autoptr(GPtrArray) libraries = list_names(package->libraries);
    json_set_strings(item, "requires", requirements);
    json_set_strings(item, "libraries", libraries);
    return TRUE;
}

/* Adds the names of all that a package requires, directly or through others of the stack. */
static void add_required(const GPtrArray *packages, const char *name, GPtrArray *names)
{
    if (strings_contain(names, name))
        return;
    strings_add(names, name, NULL);
    const Package *package = list_find(packages, name);
    FOR_EACH (const Requirement, requirement, package ? package->requirements : NULL)
        add_required(packages, requirement->name, names);
    FOR_EACH (const SystemNeed, library, package ? package->libraries : NULL)
        if (library->package)
            strings_add_once(names, library->package);
}

static void describe_disabled_repos(const Plan *plan, const GPtrArray *packages, Json *use)
{
    g_autoptr(GPtrArray) names = strings_new();
    const GPtrArray *wanted = root_specs_wanted(plan->arena, plan->roots);
    const GPtrArray *solved = root_specs_packages(plan->arena, plan->roots);
    g_autofree char *runtime = g_strconcat(json_get_text(use, "package"), "-runtime", NULL);
    add_required(packages, runtime, names);
    g_autoptr(GPtrArray) for_runtime = needed_repos(plan->target, wanted, names, solved);
    FOR_EACH (const Package, package, packages)
        add_required(packages, package->name, names);
    g_autoptr(GPtrArray) for_all = needed_repos(plan->target, wanted, names, solved);
    Json *items = json_add_array(use, "disabled-repos");
    FOR_EACH (const DisabledRepo, repo, for_all) {
        DisabledRepo item = *repo;
        item.is_for_runtime = list_find(for_runtime, repo->name) != NULL;
        json_object_array_add(items, schema_to_json(&needed_repo_schema, &item));
    }
}

gboolean report_add_packages(Json *report, const Plan *plan, const GPtrArray *packages,
                             GError **error)
{
    const GPtrArray *clients = clients_load(plan->target->catalog, error);
    if (!clients)
        return FALSE;
    Json *items = json_add_array(report, "packages");
    FOR_EACH (Package, package, packages)
        if (!describe_package(plan->arena, package, json_append_object(items), error))
            return FALSE;
    const GPtrArray *shipped = plan_components(plan, TRUE);
    const Component *top = list_item(shipped, 0);
    FOR_EACH (const Component, component, shipped)
        top = component->recipe->accompanies ? top : component;
    g_autofree char *stack_package = stack_package_name(plan);
    g_autofree char *script = path_join(top->names.prefix, "env.sh");
    Json *use = json_add_object(report, "use");
    json_set(use, "installer", plan->target->distro->installer);
    json_set(use, "files-option",
             client_for(clients, plan->target->distro->installer, plan->target->distro->format)
                 ->files_option);
    json_set(use, "format", plan->target->distro->format);
    json_set(use, "package", stack_package);
    json_set(use, "module", top->names.module);
    describe_route(plan, top, use);
    json_set(use, "script", script);
    describe_disabled_repos(plan, packages, use);
    return TRUE;
}
