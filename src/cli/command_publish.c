#include "base/error.h"
#include "base/events.h"
#include "base/list.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/repo_summary.h"
#include "cli/verify_summary.h"
#include "model/verdict_file.h"
#include "publish/publish.h"
#include "settings/publish_options.h"
#include "settings/verify_options.h"

#include <stdlib.h>

static gboolean refuse_verdict(const char *folder, Json *verdict, GError **error)
{
    g_autoptr(GPtrArray) names = strings_new();
    FOR_EACH_JSON (check, json_get(verdict, "checks"))
        if (text_is(json_get_text(check, "status"), "failed"))
            strings_add_once(names, json_get_text(check, "name"));
    g_autofree char *text = strings_join(names, ", ");
    return fail(error, ERROR_REFUSED,
                "%s has failed verify: %s\nNothing was published. See the logs in %s/" VERIFY_FOLDER
                ".",
                folder, text, json_get_text(verdict, "folder"));
}

static gboolean verify_one(const Invocation *invocation, const VerifyOptions *options,
                           const char *folder, GError **error)
{
    gboolean is_json = settings_switch(invocation->settings, "json");
    if (settings_switch(invocation->settings, "dry-run")) {
        if (is_json)
            event_note("%s would be verified first", folder);
        else
            print_result("Would verify  %s\n", folder);
        return TRUE;
    }
    event_note("%s has no verdict yet, so it is verified first", folder);
    g_autoptr(Json) verdict = verify_result(options, folder, error);
    if (!verdict)
        return FALSE;
    if (!is_json) {
        summary_print_verdict(verdict);
        print_result("\n");
    }
    return text_is(json_get_text(verdict, "verdict"), "passed") ||
           refuse_verdict(folder, verdict, error);
}

/* What keeps one from being verified shows before any time is spent on the others. */
static gboolean verify_each(const Invocation *invocation, const GPtrArray *folders, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    FOR_EACH (const char, folder, folders) {
        const VerifyOptions *options = verify_options_for_result(invocation, folder, error);
        if (!options || !verify_is_possible(options, folder, error))
            return FALSE;
        g_ptr_array_add(all, (gpointer)options);
    }
    FOR_EACH (const char, folder, folders)
        if (!verify_one(invocation, list_item(all, folder_index), folder, error))
            return FALSE;
    return TRUE;
}

/* No advice leads round a failure: nodes might be unable to install the build. */
static gboolean verify_all(const GPtrArray *folders, gconstpointer invocation, GError **error)
{
    if (verify_each(invocation, folders, error))
        return TRUE;
    if ((*error)->code != ERROR_INTERRUPTED && (*error)->code != ERROR_REFUSED)
        error_advise(error, "To publish without a verify, add --no-verify.");
    return FALSE;
}

static gboolean upload_packages(const Invocation *invocation, const PublishOptions *options,
                                GError **error)
{
    static const char *const idle[] = {"keep", "grace", "base-url", "repair", "restore"};
    for (size_t i = 0; i < G_N_ELEMENTS(idle); i++)
        if (list_find(invocation->flags, idle[i]))
            return fail(error, ERROR_INPUT,
                        "--%s does nothing with --packages-only: the server manages that "
                        "repository\nLeave it out.",
                        idle[i]);
    g_autoptr(Json) outcome = publish_packages_only(
        options, settings_text(invocation->settings, "server"), invocation->operands, error);
    if (!outcome)
        return FALSE;
    if (settings_switch(invocation->settings, "json"))
        print_json(outcome);
    else
        print_result("%s %zu packages to %s; %zu were already there.\n",
                     options->is_dry_run ? "Would upload" : "Uploaded",
                     json_length(json_get(outcome, "uploaded")), options->repo,
                     json_length(json_get(outcome, "unchanged")));
    return TRUE;
}

static gboolean publish(const Invocation *invocation, GError **error)
{
    if (invocation->operands->len == 0)
        return fail(error, ERROR_INPUT,
                    "'publish' needs a build's result folder\nFor example: hpcpkg publish "
                    "out/rocky9/x86_64/mpi-rocm6-2026.12 --repo /srv/hpc --key KEY");
    PublishOptions *options = publish_options_read(invocation, NULL, error);
    if (!options)
        return FALSE;
    options->verify = settings_switch(invocation->settings, "no-verify") ? NULL : verify_all;
    options->verify_data = invocation;
    if (settings_switch(invocation->settings, "packages-only"))
        return upload_packages(invocation, options, error);
    if (list_find(invocation->flags, "server"))
        return fail(error, ERROR_INPUT,
                    "--server is for --packages-only\nAdd --packages-only. For a generic "
                    "repository, leave --server out.");
    const Publication *publication = publish_results(options, invocation->operands, error);
    return publication &&
           repo_print_change(publication, settings_switch(invocation->settings, "json"), error);
}

int command_publish(const Invocation *invocation, GError **error)
{
    return publish(invocation, error) ? EXIT_SUCCESS : EXIT_STEP_FAILED;
}
