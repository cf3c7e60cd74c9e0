/* Holds a plan to a lock. */

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "plan/parts.h"

static gboolean agree(const Lock *lock, const char *what, const char *locked, const char *planned,
                      GError **error)
{
    if (text_is(locked, planned))
        return TRUE;
    error_set(error, ERROR_INPUT, "%s: %s has %s, but this build has %s", what, lock->path,
              locked ? locked : "none", planned ? planned : "none");
    error_advise(error, lock->is_bundled
                            ? "Build what the bundle was fetched for, or fetch this too."
                            : "Use the same settings as the lock, or build without --lock.");
    return FALSE;
}

static gboolean check_source(const Lock *lock, const LockedSource *locked,
                             const Component *component, GError **error)
{
    g_autofree char *version = g_strdup_printf("%s's version (--set)", component->name);
    g_autofree char *contents = g_strdup_printf("%s's source (--source)", component->name);
    const char *sum = locked->sha256 ? locked->sha256 : locked->folder_hash;
    if ((!component_source_sdk(component) &&
         !agree(lock, version, locked->version, component->version->name, error)) ||
        !agree(lock, contents, sum, component->source.sha256, error))
        return FALSE;
    g_autofree char *more = g_strdup_printf("%s's further archives", component->name);
    for (guint i = 0;; i++) {
        const PinnedArchive *pinned = list_item(locked->more_archives, i);
        const Source *planned = list_item(component->source.more, i);
        if (!pinned && !planned)
            return TRUE;
        if (!agree(lock, more, pinned ? pinned->sha256 : NULL, planned ? planned->sha256 : NULL,
                   error))
            return FALSE;
    }
}

/* A part may be built from the lock of the whole stack, or of another part that includes it. */
static gboolean takes_less(const Plan *plan, const Lock *lock)
{
    return !text_is(plan->subject, stack_part_name(plan->arena, lock->stack, lock->named));
}

static gboolean check_sources(const Plan *plan, const Lock *lock, GError **error)
{
    FOR_EACH (const LockedSource, locked, takes_less(plan, lock) ? NULL : lock->sources)
        if (!list_find(plan->components, locked->name))
            return agree(lock, "the stack's components", locked->name, NULL, error);
    FOR_EACH (const Component, component, plan->components) {
        const LockedSource *locked = list_find(lock->sources, component->name);
        if (!locked)
            return agree(lock, "the stack's components", NULL, component->name, error);
        if (!check_source(lock, locked, component, error) ||
            !agree(lock, "a component's variant (--variant)", locked->variant,
                   pairs_text(plan->selection->overrides.variants, component->name), error))
            return FALSE;
    }
    return TRUE;
}

/* `repos` NULL is conda-forge. */
static gboolean check_packages(const Lock *lock, const GPtrArray *packages, const GPtrArray *repos,
                               GError **error)
{
    if (!locked_packages_can_be_fetched(packages))
        return fail(error, ERROR_INPUT,
                    "%s lacks packages, or their repo, path or sha256\nUse the lock as it was "
                    "written.",
                    lock->path);
    FOR_EACH (const LockedPackage, package, packages)
        if (repos
                ? !list_find(repos, package->repo)
                : !text_is(package->repo, CONDA_CHANNEL) || !text_matches(package->path, "^[^/]+$"))
            return fail(error, ERROR_INPUT,
                        "%s takes %s from the repository '%s', which this build does not "
                        "have\nGive the --specs that the lock was made with, and its --site.",
                        lock->path, package->path, package->repo);
    return TRUE;
}

static gboolean take_sdk(const Lock *lock, Sdk *sdk, GError **error)
{
    const LockedSdk *locked = list_find(lock->sdks, sdk->name);
    if (lock->is_bundled && !sdk->spec)
        return TRUE;
    if (!locked)
        return agree(lock, "the GPU (--gpu)", lock->gpu, sdk->name, error);
    g_autofree char *origin = g_strdup_printf("%s's origin (--gpu-sdk)", sdk->gpu->summary);
    g_autofree char *version = g_strdup_printf("%s's version", sdk->gpu->summary);
    if (!agree(lock, origin, locked->from, sdk_origin(sdk), error) ||
        (locked->runtime && !lock->is_bundled &&
         !agree(lock, "the SDK's folder on the nodes (--gpu-runtime)", locked->runtime,
                sdk->chosen_runtime, error)))
        return FALSE;
    if (!sdk->spec) {
        sdk->version = sdk->version ? sdk->version : locked->version;
        return !locked->version || agree(lock, version, locked->version, sdk->version, error);
    }
    sdk->packages =
        sdk->has_compiler && locked->with_compiler->len ? locked->with_compiler : locked->packages;
    if (list_item(sdk->extras, 0)) {
        const LockedVariant *variant = list_find(locked->with_extras, sdk->variant);
        if (!variant)
            return agree(lock, "the SDK's extras", NULL, sdk->variant, error);
        sdk->packages = variant->packages;
    }
    FOR_EACH (const char, wanted, sdk->has_compiler ? sdk->spec->compiler_packages : NULL) {
        g_autofree char *name = text_capture(wanted, "^([^=<> ]*)");
        if (!list_find(sdk->packages, name))
            return agree(lock, "the SDK's compiler", NULL, name, error);
    }
    return (!locked->release || agree(lock, version, locked->release, sdk->release, error)) &&
           check_packages(lock, sdk->packages, sdk_repos(sdk), error);
}

/* Packages that were solved without a vendor's repository would leave it out unnoticed. One that
 * only replaces the distro's is as good as a mirror. */
static gboolean check_site_repos(const Plan *plan, const Lock *lock, GError **error)
{
    FOR_EACH (const Repo, repo, plan->target->site_repos)
        if (!list_find(plan->selection->distro->repos, repo->name))
            return agree(lock, "the site, for its repositories (--site)", lock->site,
                         plan->selection->site->name, error);
    return TRUE;
}

/* The first name that the packages were not solved for, or NULL. */
static const char *find_lacking(const RootSpec *spec, const GPtrArray *solved_for,
                                const GPtrArray *packages)
{
    const GPtrArray *wanted = root_spec_wanted(spec);
    FOR_EACH (const char, name, wanted)
        if (!strings_contain(solved_for, name) && !list_find(packages, name))
            return name;
    return NULL;
}

static GPtrArray *packages_of(const Plan *plan, const Lock *lock, const LockedSubset *subset,
                              GError **error)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (LockedPackage, package, lock->root.packages)
        g_hash_table_insert(by_id, locked_package_id(package), package);
    GPtrArray *packages = arena_list(plan->arena);
    FOR_EACH (const char, id, subset->packages) {
        if (!g_hash_table_contains(by_id, id))
            return fail_null(error, ERROR_INPUT,
                             "%s lacks the package %s\nUse the lock as it was written.", lock->path,
                             id);
        g_ptr_array_add(packages, g_hash_table_lookup(by_id, id));
    }
    return packages;
}

/* Each of a lock's roots can be installed, but all of them together may have a package twice. */
static gboolean check_union(const Lock *lock, const RootSpec *spec, GError **error)
{
    FOR_EACH (const LockedPackage, package, lock->root.packages)
        FOR_EACH (const LockedPackage, other, lock->root.packages)
            if (other_index > package_index && text_is(package->name, other->name) &&
                text_is(package->role, ROLE_LIBRARY) == text_is(other->role, ROLE_LIBRARY))
                return fail(
                    error, ERROR_INPUT,
                    "no root of %s has all that %s needs, and together they have %s as "
                    "both %s and %s\nUse the recipes that the lock was made with, or make it "
                    "again with --refresh.",
                    lock->path, ((const Component *)list_item(spec->components, 0))->name,
                    package->name, package->version, other->version);
    return TRUE;
}

/* The root that was solved for just that; or else the smallest that has all of it; or else all the
 * lock's packages, which is also what a lock with one root gives to every component. */
static GPtrArray *choose_packages(const Plan *plan, const Lock *lock, const RootSpec *spec,
                                  GError **error)
{
    g_autofree char *wanted = strings_join(root_spec_wanted(spec), " ");
    GPtrArray *best = NULL;
    GPtrArray *equal = NULL;
    FOR_EACH (const LockedSubset, subset, lock->root.subsets) {
        g_autofree char *solved_for = strings_join(subset->wanted, " ");
        GPtrArray *packages = packages_of(plan, lock, subset, error);
        gboolean is_equal = text_is(solved_for, wanted);
        if (!packages || (is_equal && text_is(subset->name, spec->name)))
            return packages;
        equal = !equal && is_equal ? packages : equal;
        if ((!best || packages->len < best->len) && !find_lacking(spec, subset->wanted, packages))
            best = packages;
    }
    if (equal || best)
        return equal ? equal : best;
    return lock->root.subsets->len == 0 || check_union(lock, spec, error) ? lock->root.packages
                                                                          : NULL;
}

static gboolean take_root(const Plan *plan, const Lock *lock, RootSpec *spec, GError **error)
{
    const Distro *distro = plan->target->distro;
    const char *lacking = find_lacking(spec, lock->root.wanted, lock->root.packages);
    if (lacking)
        return agree(lock, "the root's packages", NULL, lacking, error);
    const char *library =
        spec->toolchain ? spec->toolchain->libc : distro_main_package(distro, "libc");
    if (library && lock->root.packages->len && !list_find(lock->root.packages, library))
        return fail(error, ERROR_INPUT, "%s lacks the package %s\nUse the lock as it was written.",
                    lock->path, library);
    return check_packages(lock, lock->root.packages, spec->toolchain ? NULL : distro->repos,
                          error) &&
           (spec->packages = choose_packages(plan, lock, spec, error));
}

static gboolean take_roots(const Plan *plan, const Lock *lock, GError **error)
{
    if (target_root_is_external(plan->target))
        return TRUE;
    if (!check_site_repos(plan, lock, error))
        return FALSE;
    FOR_EACH (RootSpec, spec, plan->roots)
        if (!take_root(plan, lock, spec, error))
            return FALSE;
    return TRUE;
}

/* A site that only names mirrors changes nothing that is built. */
static gboolean check_site(const Plan *plan, const Lock *lock, GError **error)
{
    const Site *site = plan->selection->site;
    g_autofree char *locked = strings_join(lock->mounts, ", ");
    g_autoptr(GPtrArray) paths = list_names(plan->target->mounts);
    g_autofree char *planned = strings_join(paths, ", ");
    return (!site || site->components->len == 0 ||
            agree(lock, "the site (--site)", lock->site, site->name, error)) &&
           agree(lock,
                 plan->compiler->option ? "the compiler (--compiler)"
                                        : "the site's compiler (--site)",
                 lock->compiler, plan->compiler->is_system ? NULL : plan->compiler->cc, error) &&
           agree(lock, "the site's mounts (--site)", *locked ? locked : NULL,
                 *planned ? planned : NULL, error);
}

/* Inside, the user may bring other versions and folders; but nothing else stands in for a source.
 */
static gboolean check_bundled_sources(const Plan *plan, const Lock *lock, GError **error)
{
    FOR_EACH (const Component, component,
              text_is(lock->stack, plan->stack->name) ? plan->components : NULL) {
        const LockedSource *locked = list_find(lock->sources, component->name);
        if (locked && !component->source.is_folder &&
            text_is(locked->version, component->version->name) &&
            !check_source(lock, locked, component, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean agree_in_pairs(const Lock *lock, const GPtrArray *locked, const GPtrArray *planned,
                               GError **error)
{
    g_autoptr(GPtrArray) names = list_names(locked);
    FOR_EACH (const Pair, pair, planned)
        strings_add_once(names, pair->name);
    FOR_EACH (const char, name, names)
        if (!agree(lock, name, pairs_text(locked, name), pairs_text(planned, name), error))
            return FALSE;
    return TRUE;
}

static gboolean check_choices(const Plan *plan, const Lock *lock, GError **error)
{
    g_autoptr(GPtrArray) features = strings_new();
    FOR_EACH (const char, feature, lock->features) {
        gboolean counts = !takes_less(plan, lock);
        FOR_EACH (const Component, component, plan->components)
            counts |= list_find(component->recipe->features, feature) != NULL;
        strings_add(features, counts ? feature : NULL, NULL);
    }
    g_autofree char *locked = strings_join(features, ",");
    g_autofree char *planned = strings_join(plan->features, ",");
    return agree(lock, "the network (--network)",
                 lock->network ? lock->network : list_item(plan->target->defaults->networks, 0),
                 plan->network, error) &&
           agree(lock, "the features (--with)", *locked ? locked : NULL, *planned ? planned : NULL,
                 error) &&
           agree(lock, "the GPUs' architectures (--gpu-arch)", lock->gpu_architectures,
                 plan->target->sdks->len ? plan->selection->sdk.architectures : NULL, error) &&
           agree(lock, "the CPU target (--cpu-target)", lock->cpu_target,
                 plan->target->options.cpu_target, error) &&
           agree_in_pairs(lock, lock->compiler_flags, plan->target->options.compiler_flags,
                          error) &&
           agree_in_pairs(lock, lock->module_variables, plan->target->options.module_variables,
                          error);
}

static const char *or_default(const char *name)
{
    return name ? name : "the default";
}

static gboolean check_selection(const Plan *plan, const Lock *lock, GError **error)
{
    const Selection *selection = plan->selection;
    return agree(lock, "the GPU (--gpu)", lock->gpu, plan->gpu, error) &&
           agree(lock, "the compiler (--compiler)", or_default(lock->compiler_option),
                 or_default(plan->compiler->option), error) &&
           ((takes_less(plan, lock) && !plan->mpi) ||
            agree(lock, "the MPI (--mpi)", or_default(lock->mpi), or_default(plan->other_mpi),
                  error)) &&
           check_choices(plan, lock, error) &&
           agree(lock, "Fortran (--no-fortran)", lock->omits_fortran ? "no" : "yes",
                 selection->options.omits_fortran ? "no" : "yes", error) &&
           check_site(plan, lock, error) &&
           agree(lock, "the prefix (--prefix)", lock->prefix, plan->target->options.prefix,
                 error) &&
           agree(lock, "the variant (--variant)", lock->variant, plan_variant(plan), error) &&
           check_sources(plan, lock, error);
}

gboolean plan_check_lock_target(const Plan *plan, GError **error)
{
    const Lock *lock = plan->selection->lock;
    if (!lock || plan->selection->purpose == PURPOSE_NAMES)
        return TRUE;
    gboolean is_any_root = lock->is_bundled && target_root_is_external(plan->target);
    return agree(lock, "the architecture", lock->arch, host_architecture(), error) &&
           agree(lock, "the distro (--distro)", lock->distro, plan->target->distro->name, error) &&
           (is_any_root || agree(lock, "the root (--root)", lock->root.kind,
                                 target_root_name(plan->target), error)) &&
           (lock->is_bundled ||
            agree(lock, "the stack (--stack)", lock->stack, plan->stack->name, error));
}

gboolean plan_take_lock(Plan *plan, GError **error)
{
    const Lock *lock = plan->selection->lock;
    if (!lock)
        return TRUE;
    if (!(lock->is_bundled ? check_bundled_sources : check_selection)(plan, lock, error))
        return FALSE;
    /* Another site may stand in for a bundle's; with none, its compiler would be lost unseen. */
    if (lock->is_bundled && !plan->selection->site && !check_site(plan, lock, error))
        return FALSE;
    const GPtrArray *sdks = target_all_sdks(plan->target);
    FOR_EACH (Sdk, sdk, sdks)
        if (!take_sdk(lock, sdk, error))
            return FALSE;
    return take_roots(plan, lock, error);
}

static char *find_stranger(const GPtrArray *packages, const GPtrArray *others)
{
    FOR_EACH (const LockedPackage, package, packages) {
        gboolean is_there = FALSE;
        FOR_EACH (const LockedPackage, other, others)
            is_there |=
                text_is(other->name, package->name) && text_is(other->version, package->version);
        if (!is_there)
            return g_strjoin(" ", package->name, package->version, NULL);
    }
    return NULL;
}

gboolean plan_check_lock(const Plan *plan, GError **error)
{
    const Lock *lock = plan->selection->lock;
    if (!lock || lock->is_bundled)
        return TRUE;
    if (target_root_is_external(plan->target) && lock->root.packages->len) {
        const RootSpec *spec = list_item(plan->roots, 0);
        g_autofree char *gone = find_stranger(lock->root.packages, spec->packages);
        g_autofree char *added = find_stranger(spec->packages, lock->root.packages);
        if (gone || added)
            return fail(error, ERROR_INPUT,
                        "the root's packages are not those of %s; first gone: %s; first new: "
                        "%s\nUse the same settings as the lock, or build without --lock.",
                        lock->path, gone ? gone : "none", added ? added : "none");
    }
    return !lock->flavour || agree(lock, "the flavour", lock->flavour, plan->flavour, error);
}
