/* What a site brings into the sandbox: repositories, packages and mounts. */

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/template.h"
#include "base/text.h"
#include "model/forms.h"
#include "plan/parts.h"

#include <fnmatch.h>

static gboolean add_repo(Plan *plan, const Repo *given, GError **error)
{
    Repo *repo = arena_new0(plan->arena, Repo);
    *repo = *given;
    g_ptr_array_add(plan->target->site_repos, repo);
    g_autoptr(Json) values = json_object_new_object();
    json_set(values, "arch", host_architecture());
    const char **urls[] = {&repo->url, &repo->metalink, &repo->mirrorlist, &repo->key_url};
    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++) {
        if (!*urls[i])
            continue;
        *urls[i] = arena_take(plan->arena,
                              template_render(*urls[i], values, escape_none, repo->where, error));
        if (!*urls[i])
            return FALSE;
    }
    return TRUE;
}

static GPtrArray *find_folders(Arena *arena, const BuildMount *mount, const char *names)
{
    GPtrArray *found = arena_strings(arena);
    g_autoptr(GPtrArray) candidates = strings_split(names, " ");
    FOR_EACH (const char, name, candidates) {
        g_autofree char *here = path_join(mount->from, name);
        if (path_is_folder(here))
            g_ptr_array_add(found, path_join(mount->path, name));
    }
    return found;
}

static gboolean hides_root(const Plan *plan, const char *path)
{
    FOR_EACH (const char, glob, plan->target->distro->library_folders)
        if (fnmatch(glob, path, FNM_PATHNAME) == 0)
            return TRUE;
    return strings_contain(plan->target->defaults->system_folders, path) ||
           text_matches(path, "^(/usr)?/(s?bin|lib(32|64|exec)?)$|^/tmp$");
}

static gboolean check_hides_none(const GPtrArray *entries, const SiteMount *given, const char *path,
                                 GError **error)
{
    FOR_EACH (const StackEntry, entry, entries) {
        g_autofree char *prefix = entry->prefix ? path_normalize("/", entry->prefix) : NULL;
        if (prefix && (path_below(prefix, path) || path_below(path, prefix)))
            return fail(error, ERROR_INPUT,
                        "%s: a mount at %s would hide what is built for %s\nTake it out, or give "
                        "%s another prefix at %s.",
                        given->where, path, prefix, entry->name, entry->fragment.where);
    }
    return TRUE;
}

static gboolean check_place(const Plan *plan, const SiteMount *given, GError **error)
{
    g_autofree char *path = path_normalize("/", given->path);
    if (!form_check(&form_installable, given->where, path, error))
        return FALSE;
    if (hides_root(plan, path) || path_below(plan->target->options.prefix, path))
        return fail(error, ERROR_INPUT,
                    "%s: a mount at %s would hide the root's own files, or the stack's\nName a "
                    "subfolder, or build with --root host.",
                    given->where, path);
    return !plan->stack || (check_hides_none(plan->stack->components, given, path, error) &&
                            check_hides_none(plan->stack->optional, given, path, error));
}

static gboolean add_mount(Plan *plan, const SiteMount *given, GError **error)
{
    Arena *arena = plan->arena;
    BuildMount *mount = arena_new0(arena, BuildMount);
    mount->path = arena_take(arena, path_normalize("/", given->path));
    mount->from =
        given->from ? arena_take(arena, yaml_path_beside(given->where, given->from)) : mount->path;
    if (list_find(plan->target->mounts, mount->path))
        return TRUE;
    if (!check_place(plan, given, error))
        return FALSE;
    g_ptr_array_add(plan->target->mounts, mount);
    /* Its lock names it, and only the host that builds need have it. */
    if (plan->selection->purpose == PURPOSE_BUNDLE)
        return TRUE;
    if (!path_is_folder(mount->from))
        return fail(error, ERROR_INPUT,
                    "%s: there is no folder %s to mount\nBuild where it is installed, or give its "
                    "path on this host under 'from'.",
                    given->where, mount->from);
    mount->key = arena_take(arena, build_mount_key(mount, error));
    if (!mount->key)
        return FALSE;
    mount->library_folders = find_folders(arena, mount, "lib64 lib");
    mount->include_folders = find_folders(arena, mount, "include");
    mount->pkg_config_folders = find_folders(arena, mount, "lib64/pkgconfig lib/pkgconfig");
    return TRUE;
}

/* Of two that name the same, the first counts. */
static gboolean take(Plan *plan, const SiteEnvironment *environment, GError **error)
{
    const Selection *selection = plan->selection;
    FOR_EACH (const Repo, repo, environment->repos)
        if (!list_find(plan->target->site_repos, repo->name) && !add_repo(plan, repo, error))
            return FALSE;
    strings_merge(plan->target->site_packages, environment->packages);
    FOR_EACH (const SiteMount, mount,
              selection->purpose == PURPOSE_NAMES ? NULL : environment->mounts)
        if (!add_mount(plan, mount, error))
            return FALSE;
    return TRUE;
}

/* One of the same name takes the place of the distro's. */
static void add_repos_to_distro(Plan *plan)
{
    Distro *distro = arena_new0(plan->arena, Distro);
    *distro = *plan->target->distro;
    distro->repos = arena_list(plan->arena);
    FOR_EACH (Repo, repo, plan->target->distro->repos)
        if (!list_find(plan->target->site_repos, repo->name))
            g_ptr_array_add(distro->repos, repo);
    FOR_EACH (Repo, repo, plan->target->site_repos)
        g_ptr_array_add(distro->repos, repo);
    plan->target->distro = distro;
}

static gboolean check_compiler(const Compiler *compiler, GError **error)
{
    return !text_is(compiler->name, "gcc") || compiler->version || compiler->packages->len ||
           fail(error, ERROR_INPUT,
                "%s: recipes ask for GCC's version\nAdd 'version' to the compiler.",
                compiler->where);
}

gboolean plan_check_site_environment(Plan *plan, const SiteEnvironment *environment, GError **error)
{
    plan->target->site_repos = arena_list(plan->arena);
    FOR_EACH (const Repo, repo, environment->repos)
        if (!add_repo(plan, repo, error))
            return FALSE;
    FOR_EACH (const SiteMount, mount, environment->mounts)
        if (!check_place(plan, mount, error))
            return FALSE;
    return check_compiler(&environment->compiler, error);
}

gboolean plan_take_site(Plan *plan, GError **error)
{
    const Site *site = plan->selection->site;
    plan->target->mounts = arena_list(plan->arena);
    plan->target->site_repos = arena_list(plan->arena);
    plan->target->site_packages = arena_strings(plan->arena);
    if (!site)
        return TRUE;
    FOR_EACH (const SiteDistro, rule, site->distros)
        if (site_rule_fits(rule, plan->target->distro) && !take(plan, &rule->environment, error))
            return FALSE;
    if (!take(plan, &site->environment, error))
        return FALSE;
    /* A mount that lies in another comes after it. */
    list_sort_by_name(plan->target->mounts);
    if (plan->target->site_repos->len)
        add_repos_to_distro(plan);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    const Compiler *usual = site_compilers(site, plan->target->distro, others);
    if (usual && !check_compiler(usual, error))
        return FALSE;
    return plan->target->root_kind != ROOT_PORTABLE || plan->selection->purpose == PURPOSE_NAMES ||
           (!plan->target->site_repos->len && !plan->target->site_packages->len) ||
           fail(error, ERROR_INPUT,
                "the site %s names repositories or packages, and a portable root cannot use "
                "those\nUse --root native, or move them under 'distros' in %s.",
                site->name, site->path);
}

void plan_describe_site(const Plan *plan, Json *document)
{
    Json *repos =
        plan->target->site_repos->len ? json_add_array(document, "site-repositories") : NULL;
    FOR_EACH (const Repo, repo, plan->target->site_repos) {
        Json *item = json_append_object(repos);
        json_set(item, "name", repo->name);
        g_autofree char *url = text_redact(repo->url);
        json_set(item, "url", url);
        json_set_number(item, "priority", repo_priority(repo));
    }
    Json *mounts = plan->target->mounts->len ? json_add_array(document, "mounts") : NULL;
    FOR_EACH (const BuildMount, mount, plan->target->mounts) {
        Json *item = json_append_object(mounts);
        json_set(item, "path", mount->path);
        json_set(item, "from", mount->from);
        json_set(item, "key", mount->key);
    }
    const Compiler *compiler = plan->compiler;
    if (compiler->is_system)
        return;
    const RootSpec *root = list_item(plan->roots, 0);
    Json *item = json_add_object(document, "compiler");
    json_set(item, "name", compiler->name);
    json_set(item, "version", root_spec_compiler_version(root));
    json_set(item, "cc", compiler->cc);
    json_set(item, "cxx", compiler->cxx);
    json_set(item, "fc", compiler->fc);
    json_set(item, "gfortran", root_spec_gfortran_version(root));
    json_set(item, "module", compiler->module);
}
