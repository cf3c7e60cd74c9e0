#include "base/events.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "fetch/fetch.h"
#include "model/paths.h"
#include "root/abi.h"
#include "root/kinds.h"
#include "root/rpm_check.h"
#include "root/sandbox.h"

#include <string.h>

#define ROOT_MOUNT BUILD_TOP "/root"

/* The host's rpm, which runs the scriptlets inside the root. */
static gboolean rpm(const RootDraft *draft, const GPtrArray *arguments, GString *output,
                    GError **error)
{
    g_autofree char *downloads = fetch_folder(draft->cache);
    g_autoptr(Sandbox) sandbox = sandbox_new(SANDBOX_HOST_INSTALL, "/");
    sandbox_mount(sandbox, downloads, BUILD_PACKAGES, MOUNT_READ_ONLY);
    sandbox_mount(sandbox, draft->tree, ROOT_MOUNT, MOUNT_ROOT);
    g_autoptr(GPtrArray) argv = strings_new();
    /* Debian's rpm would keep its database in the home folder. Signatures have been checked, each
     * against its own repository's keys. */
    strings_add(argv, "rpm", "--root", ROOT_MOUNT, "--dbpath", "/var/lib/rpm", "--noplugins",
                "--nosignature", "--define", "_pkgverify_level digest", NULL);
    strings_extend(argv, arguments);
    return sandbox_run(sandbox, &(Process){.argv = argv, .log = draft->log, .output = output},
                       error);
}

/* Like dnf, rpm goes on after most of them, and a first installation often has harmless ones. */
static void report_failed_scriptlet(const RootDraft *draft)
{
    g_autofree char *log = file_read(draft->log, NULL, NULL);
    g_autofree char *first = log ? text_capture(log, "(%\\S+) scriptlet failed") : NULL;
    if (first)
        event_note("the scriptlet %s failed in the build root; see the root's log", first);
}

static gboolean install_all(const RootDraft *draft, GError **error)
{
    g_autoptr(GPtrArray) arguments = strings_new();
    /* With one UID, rpm can neither set capabilities nor change the sandbox's own mounts. */
    strings_add(arguments, "--install", "--verbose", "--nomanifest", "--nocaps", "--define",
                "_netsharedpath /dev:/proc:/sys", "--excludedocs", "--define",
                "_install_langs C.utf8", NULL);
    FOR_EACH (const LockedPackage, package, draft->plan->root_packages)
        strings_addf(arguments, BUILD_PACKAGES "/%s", package->sha256);
    event_emit(EVENT_PROGRESS, "root", "installing");
    if (!folder_make(draft->tree, error) || !rpm(draft, arguments, NULL, error))
        return FALSE;
    report_failed_scriptlet(draft);
    return TRUE;
}

/* Packages have modes such as 0555 and 0000, which would keep an ordinary user from copying or
 * removing the cache. */
static gboolean open_to_owner(const RootDraft *draft, GError **error)
{
    g_autoptr(GPtrArray) argv = strings_new();
    strings_add(argv, "chmod", "-R", "u+rwX", draft->tree, NULL);
    return process_run(&(Process){.argv = argv}, error);
}

static gboolean derive_abi(const RootDraft *draft, GError **error)
{
    g_autoptr(GPtrArray) arguments = strings_new();
    strings_add(arguments, "--query", "--all", "--queryformat", "%{NAME}[\\t%{FILENAMES}]\\n",
                NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    if (!rpm(draft, arguments, output, error))
        return FALSE;
    g_autoptr(GPtrArray) lines = strings_split(output->str, "\n");
    strings_sort(lines);
    FOR_EACH (const char, line, lines) {
        g_autofree char *package = g_strndup(line, strcspn(line, "\t"));
        g_autoptr(GPtrArray) paths = strings_split(line + strlen(package), "\t");
        abi_add_package(draft->plan->arena, draft->abi, draft->tree,
                        draft->plan->distro->library_folders, package, paths);
    }
    return TRUE;
}

gboolean root_fill_rpm(const RootDraft *draft, GError **error)
{
    const Plan *plan = draft->plan;
    event_emit(EVENT_PROGRESS, "root", "checking signatures");
    return rpm_check_packages(plan, draft->cache, plan->root_packages, plan->distro->repos,
                              error) &&
           install_all(draft, error) && open_to_owner(draft, error) && derive_abi(draft, error);
}
