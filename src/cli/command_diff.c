#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/diff_summary.h"
#include "cli/output.h"
#include "diff/diff.h"
#include "model/report_file.h"
#include "settings/publish_options.h"

#include <stdlib.h>

#define BUILD_PATTERN "^(([^/@.][^/@]*/){0,2}[^/@.][^/@]*)?(@[0-9]+)?$"

static gboolean has_file(const char *folder, const char *name)
{
    g_autofree char *path = path_join(folder, name);
    return path_exists(path);
}

/* An empty operand stands for the repository of the settings. */
static gboolean open_side(const Invocation *invocation, const char *operand, Side *side,
                          GError **error)
{
    if (*operand && has_file(operand, REPORT_FILE)) {
        side->folder = operand;
        return TRUE;
    }
    gboolean is_repo = store_is_remote(operand) || (*operand && has_file(operand, LEDGER_FILE));
    const char *repo = is_repo ? operand : settings_text(invocation->settings, "repo");
    gboolean has_repo = repo && !text_is(repo, NO_REPO);
    if (!*operand && !has_repo)
        return fail(error, ERROR_INPUT,
                    "'diff' has nothing to compare with\nGive two builds, or add --repo DIR|URL.");
    if (!is_repo && (!has_repo || path_exists(operand) || !text_matches(operand, BUILD_PATTERN)))
        return fail(error, ERROR_INPUT,
                    "%s is neither a result folder nor a repository: %s\nGive one of those, or "
                    "with --repo a published build: [DISTRO/[ARCH/]]NAME[@RELEASE], or @RELEASE.",
                    operand,
                    path_exists(operand) ? "it has no " REPORT_FILE " and no " LEDGER_FILE
                                         : "it is not there");
    side->pattern = is_repo ? "" : operand;
    const PublishOptions *options = publish_options_read(invocation, repo, error);
    side->publication = options ? publication_open(options, STORE_READ, NULL, error) : NULL;
    return side->publication != NULL;
}

int command_diff(const Invocation *invocation, GError **error)
{
    const GPtrArray *operands = invocation->operands;
    if (operands->len < 1 || operands->len > 2) {
        error_set(error, ERROR_INPUT,
                  "'diff' takes one build or two, not %u\nFor example: hpcpkg diff /srv/hpc "
                  "out/rocky9/x86_64/mpi-rocm6-2026.12",
                  operands->len);
        return EXIT_BAD_INPUT;
    }
    Side from = {0};
    Side to = {0};
    if (!open_side(invocation, list_item(operands, operands->len - 1), &to, error) ||
        !open_side(invocation, operands->len == 2 ? list_item(operands, 0) : "", &from, error) ||
        !sides_read(invocation->catalog->arena, &from, &to, error))
        return EXIT_STEP_FAILED;
    g_autoptr(Json) document = diff_sides(&from, &to);
    if (settings_switch(invocation->settings, "json"))
        print_json(document);
    else
        diff_summary_print(document, settings_switch(invocation->settings, "verbose"));
    return EXIT_SUCCESS;
}
