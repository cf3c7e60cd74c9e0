/* Installing and removing the stack's own packages. */

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "base/tree.h"
#include "fetch/unpack.h"
#include "model/paths.h"
#include "publish/publish.h"
#include "root/rpm_tool.h"
#include "verify/verification.h"

#include <string.h>

#define NO_MANAGER "at this level the packages are only unpacked"

enum { MOST_DIFFERENCES_SHOWN = 5 };

/* Package managers replace what is under /usr by renaming; their own records they write into. */
static gboolean copy_root(const char *from, const char *to, GError **error)
{
    g_autoptr(GPtrArray) items = tree_list(from, error);
    if (!items || !folder_make(to, error))
        return FALSE;
    FOR_EACH (const TreeItem, item, items) {
        gboolean is_written_into = path_below(item->name, "var") || path_below(item->name, "etc") ||
                                   path_below(item->name, "usr/lib/sysimage");
        g_autofree char *copy = path_join(to, item->name);
        if (!tree_copy_item(item, copy, is_written_into ? TREE_COPY : TREE_SHARE, error))
            return FALSE;
    }
    return TRUE;
}

/* The site's folders stay, once an install has made them. */
static gboolean is_above_prefix(const Verification *verification, const char *path)
{
    FOR_EACH (const ReportComponent, component, verification->report->components) {
        const char *rest = path_below(component->prefix, path);
        if (rest && *rest)
            return TRUE;
    }
    return path_below(verification->lock->prefix, path) != NULL;
}

/* Without the package manager's own files, and the folders that no package owns. */
static GPtrArray *list_files(const Verification *verification, const char *tree, GError **error)
{
    static const char *const others[] = {"/var",
                                         "/run",
                                         "/tmp",
                                         "/dev",
                                         "/proc",
                                         "/sys",
                                         BUILD_TOP,
                                         "/usr/lib/sysimage",
                                         "/etc/ld.so.cache",
                                         "/etc/dnf"};
    g_autoptr(GPtrArray) items = tree_list(tree, error);
    GPtrArray *files = items ? arena_strings(verification->arena) : NULL;
    FOR_EACH (const TreeItem, item, items) {
        g_autofree char *path = path_join("/", item->name);
        gboolean counts = !strings_contain(verification->defaults->system_folders, path) &&
                          !is_above_prefix(verification, path);
        for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
            counts = counts && !path_below(path, others[i]);
        if (counts && S_ISREG(item->status.st_mode))
            strings_addf(files, "%s (%" G_GINT64_FORMAT " bytes)", path,
                         (gint64)item->status.st_size);
        else if (counts)
            strings_add(files, path, NULL);
    }
    return files;
}

/* So that the package manager finds the stack by its name, and its packages by their relations. */
static const char *provide_repository(const Verification *verification, GError **error)
{
    PublishOptions *options = arena_new0(verification->arena, PublishOptions);
    *options = (PublishOptions){
        .catalog = verification->options->catalog,
        .repo = arena_take(verification->arena, path_join(verification->work, "repo")),
        .is_unsigned = TRUE,
        .base_url = "file://" BUILD_PACKAGES,
        .is_trial = TRUE};
    g_autoptr(GPtrArray) results = strings_new();
    strings_add(results, verification->folder, NULL);
    return path_exists(options->repo) || publish_results(options, results, error) ? options->repo
                                                                                  : NULL;
}

static GPtrArray *apt_command(const Verification *verification, const char *action)
{
    GPtrArray *argv = strings_new();
    strings_add(argv, "apt-get", "--yes", "--quiet", "-o", "APT::Sandbox::User=root", "-o",
                "Dpkg::Options::=--force-unsafe-io", "-o", "Dpkg::Use-Pty=0", "-o",
                "Dir::Etc::SourceList=/dev/null", "-o", NULL);
    strings_addf(argv, "Dir::Etc::SourceParts=" BUILD_PACKAGES "/%s", verification->report->distro);
    strings_add(argv, action, NULL);
    return argv;
}

/* A root that the host's rpm installed has that rpm's database, and needs the host's manager. */
static gboolean has_own_manager(const Verification *verification)
{
    return distro_is_deb(verification->distro) || verification->distro->bootstraps_rpm;
}

static const char *choose_manager(const Verification *verification, const Node *node)
{
    if (distro_is_deb(verification->distro))
        return "apt";
    const char *system = has_own_manager(verification) ? node->root : "/";
    g_autofree char *dnf = system ? path_in_root(system, "/usr/bin/dnf") : NULL;
    return dnf && g_file_test(dnf, G_FILE_TEST_IS_EXECUTABLE) ? "dnf" : "rpm";
}

static GPtrArray *dnf_command(const Verification *verification, const char *action)
{
    GPtrArray *argv = strings_new();
    strings_add(argv, "dnf", "--assumeyes", "--noplugins", "--config", BUILD_WORK "/dnf.conf",
                "--releasever", "0", NULL);
    if (!has_own_manager(verification))
        strings_add(argv, "--installroot", BUILD_ROOT, NULL);
    strings_addf(argv, "--setopt=reposdir=" BUILD_PACKAGES "/%s", verification->report->distro);
    strings_add(argv, action, NULL);
    return argv;
}

static GPtrArray *rpm_command(const Verification *verification, const char *action)
{
    GPtrArray *argv = has_own_manager(verification) ? rpm_target_command_new()
                                                    : rpm_command_new("rpm", "/var/lib/rpm");
    if (!has_own_manager(verification))
        strings_add(argv, "--root", BUILD_ROOT, NULL);
    strings_add(argv, "--nosignature", "--define", "_pkgverify_level digest", action, NULL);
    return argv;
}

static Sandbox *manager_sandbox(const Verification *verification, const Node *node, GError **error)
{
    gboolean is_own = has_own_manager(verification);
    const char *repo = provide_repository(verification, error);
    g_autofree char *home = path_join(verification->work, "home");
    g_autofree char *macros = path_join(home, ".rpmmacros");
    g_autofree char *settings = path_join(home, "dnf.conf");
    /* Debian's rpm would keep its database in the home folder. */
    if (!repo || !file_write(macros, is_own ? "" : "%_dbpath /var/lib/rpm\n", error) ||
        !file_write(settings, "[main]\nclean_requirements_on_remove=0\n", error))
        return NULL;
    Sandbox *sandbox =
        is_own ? sandbox_new(SANDBOX_INSTALL, node->tree) : sandbox_new(SANDBOX_HOST_INSTALL, "/");
    sandbox_mount(sandbox, repo, BUILD_PACKAGES, MOUNT_READ_ONLY);
    sandbox_set(sandbox, "DEBIAN_FRONTEND", "noninteractive");
    if (!is_own)
        sandbox_mount(sandbox, node->tree, BUILD_ROOT, MOUNT_ROOT);
    if (!distro_is_deb(verification->distro)) {
        sandbox_mount(sandbox, home, BUILD_WORK, MOUNT_WRITABLE);
        sandbox_set(sandbox, "HOME", BUILD_WORK);
    }
    return sandbox;
}

static gboolean install_with_manager(Verification *verification, const Node *node, Outcome *outcome,
                                     GError **error)
{
    g_autoptr(Sandbox) sandbox = manager_sandbox(verification, node, error);
    gboolean is_apt = text_is(verification->manager, "apt");
    gboolean is_rpm = text_is(verification->manager, "rpm");
    g_autoptr(GPtrArray) update = apt_command(verification, "update");
    g_autoptr(GPtrArray) argv = is_apt   ? apt_command(verification, "install")
                                : is_rpm ? rpm_command(verification, "--install")
                                         : dnf_command(verification, "install");
    FOR_EACH (const ReportPackage, package, is_rpm ? node->packages : NULL)
        strings_addf(argv, BUILD_PACKAGES "/%s/%s/Packages/%s", verification->report->distro,
                     verification->report->arch, package->file);
    strings_add(argv, is_rpm ? NULL : node->package, NULL);
    return sandbox &&
           (!is_apt ||
            outcome_run(verification, outcome, sandbox, (Process){.argv = update}, error)) &&
           outcome_run(verification, outcome, sandbox, (Process){.argv = argv}, error);
}

static gboolean unpack_all(const Verification *verification, const Node *node, GError **error)
{
    FOR_EACH (const ReportPackage, package, node->packages) {
        g_autofree char *path = path_join(verification->folder, "packages", package->file);
        if (!unpack_package(&(PackageFile){.archive = path, .what = path}, node->tree, error)) {
            if (!distro_is_deb(verification->distro))
                error_advise(error, "Only rpm reads a package with a file of 4 GiB or more; that "
                                    "takes --verify-root native.");
            return FALSE;
        }
    }
    return TRUE;
}

gboolean node_install(Verification *verification, Node *node, gboolean *is_installed,
                      GError **error)
{
    if (verification->level == LEVEL_NATIVE && !verification->manager)
        verification->manager = choose_manager(verification, node);
    Outcome *outcome =
        outcome_start(verification, node->is_runtime ? "install-runtime" : "install", 1);
    node->tree = arena_take(verification->arena, path_join(verification->work, outcome->name));
    if (node->fault) {
        outcome_set(verification, outcome, OUTCOME_FAILED, "%s", node->fault);
        return outcome_finish(verification, outcome, error);
    }
    if (!copy_root(node->root, node->tree, error))
        return FALSE;
    if (!verification->manager)
        outcome_set(verification, outcome, OUTCOME_SKIPPED, NO_MANAGER);
    if (verification->manager ? !(node->before = list_files(verification, node->tree, error)) ||
                                    !install_with_manager(verification, node, outcome, error)
                              : !unpack_all(verification, node, error))
        return FALSE;
    *is_installed = outcome->kind != OUTCOME_FAILED;
    return outcome_finish(verification, outcome, error);
}

static void add_missing(const GPtrArray *files, const GPtrArray *others, const char *label,
                        GPtrArray *differences)
{
    g_autoptr(GHashTable) set = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (char, file, others)
        g_hash_table_add(set, file);
    FOR_EACH (const char, file, files)
        if (!g_hash_table_contains(set, file) && differences->len < MOST_DIFFERENCES_SHOWN)
            strings_addf(differences, "\n| %s %s", label, file);
}

gboolean node_remove(Verification *verification, const Node *node, GError **error)
{
    Outcome *outcome =
        outcome_start(verification, node->is_runtime ? "remove-runtime" : "remove", 1);
    if (!verification->manager) {
        outcome_set(verification, outcome, OUTCOME_SKIPPED, NO_MANAGER);
        return outcome_finish(verification, outcome, error);
    }
    g_autoptr(Sandbox) sandbox = manager_sandbox(verification, node, error);
    g_autoptr(GPtrArray) argv =
        text_is(verification->manager, "apt")   ? apt_command(verification, "purge")
        : text_is(verification->manager, "rpm") ? rpm_command(verification, "--erase")
                                                : dnf_command(verification, "remove");
    FOR_EACH (const ReportPackage, package, node->packages)
        strings_add(argv, package->name, NULL);
    const GPtrArray *after =
        sandbox && outcome_run(verification, outcome, sandbox, (Process){.argv = argv}, error)
            ? list_files(verification, node->tree, error)
            : NULL;
    if (!after)
        return FALSE;
    g_autoptr(GPtrArray) differences = strings_new();
    add_missing(after, node->before, "left:", differences);
    add_missing(node->before, after, "gone:", differences);
    g_autofree char *lines = strings_join(differences, "");
    if (differences->len)
        outcome_set(verification, outcome, OUTCOME_FAILED,
                    "removing the packages did not restore the system%s", lines);
    return outcome_finish(verification, outcome, error);
}
