#include "base/error.h"
#include "base/events.h"
#include "base/list.h"
#include "base/output.h"
#include "base/shipped.h"
#include "base/staging.h"
#include "base/text.h"
#include "base/tree.h"
#include "cache/cache.h"
#include "model/check_file.h"
#include "model/verdict_file.h"
#include "publish/incoming.h"
#include "verify/verification.h"

static gboolean check_kinds(const Verification *verification, const CheckFile *file, GError **error)
{
    g_autoptr(GPtrArray) known = list_names(verification->gpus);
    FOR_EACH (const NodeCheck, check, file->checks) {
        if (!check->gpu || strings_contain(known, check->gpu))
            continue;
        g_autofree char *advice = text_suggest(check->gpu, known);
        return fail(error, ERROR_INPUT, "%s: unknown GPU '%s'\n%s", check->where, check->gpu,
                    advice);
    }
    return TRUE;
}

static gboolean read_checks(Verification *verification, GError **error)
{
    gboolean has_launcher = FALSE;
    FOR_EACH (const ReportComponent, component, verification->report->components) {
        const GPtrArray *facts =
            check_facts(verification->options->catalog, verification->defaults,
                        verification->report, component, verification->lock->network);
        const CheckFile *file =
            check_file_load(verification->options->catalog, component->name, facts, error);
        if (!file || !check_kinds(verification, file, error))
            return FALSE;
        if (component->has_checks && !file->folder)
            return fail(error, ERROR_INPUT,
                        "%s was built with checks, which are not found now\nGive the --specs that "
                        "it was built with.",
                        component->name);
        has_launcher = has_launcher || list_item(file->launcher, 0);
        g_ptr_array_add(verification->check_files, (gpointer)file);
    }
    return has_launcher || verification->options->launcher_args->len == 0 ||
           fail(error, ERROR_INPUT,
                "--launcher-args: no component of %s has a launcher\nLeave it out.",
                verification->report->name);
}

/* Reading it as publish does also checks the packages against their checksums. */
static gboolean read_result(Verification *verification, GError **error)
{
    const Catalog *catalog = verification->options->catalog;
    g_autoptr(GPtrArray) folders = strings_new();
    strings_add(folders, verification->folder, NULL);
    const Incoming *incoming = list_item(incoming_read_all(verification->arena, folders, error), 0);
    if (!incoming)
        return FALSE;
    verification->report = incoming->report;
    if (!text_is(verification->report->arch, host_architecture()))
        return fail(error, ERROR_INPUT, "%s is for %s\nVerify it on a host of that architecture.",
                    verification->folder, verification->report->arch);
    g_autofree char *lock = path_join(verification->folder, LOCK_FILE);
    if (!(verification->lock = lock_read(verification->arena, lock, error)) ||
        !(verification->distro = distro_load(catalog, verification->report->distro, error)) ||
        !(verification->defaults = recipe_defaults_load(catalog, error)) ||
        !(verification->gpus = gpus_load_all(catalog, error)))
        return FALSE;
    Json *failure = verdict_read_failure(verification->home);
    failure = failure ? failure : verdict_read_failure(verification->folder);
    verification->failure = failure ? arena_own(verification->arena, failure, json_release) : NULL;
    return verdict_check_format(verification->home, error) && read_checks(verification, error);
}

/* Another verify of this result may have failed while this one ran. */
static gboolean check_no_new_failure(const Verification *verification, Json *verdict,
                                     GError **error)
{
    g_autoptr(Json) failure = verdict_read_failure(verification->home);
    return !failure || json_object_equal(failure, verification->failure) ||
           !text_is(json_get_text(verdict, "verdict"), "passed") ||
           fail(error, ERROR_REFUSED,
                "%s has meanwhile failed another verify\nSee the logs in %s/" VERIFY_FOLDER ".",
                verification->folder, verification->home);
}

static gboolean check_any_ran(const Verification *verification, GError **error)
{
    FOR_EACH (const Outcome, outcome, verification->outcomes)
        if (outcome->kind != OUTCOME_SKIPPED)
            return TRUE;
    return fail(error, ERROR_STEP,
                "nothing of %s can be checked at the level '%s'\nUse --verify-root native, or give "
                "its components checks as %s shows.",
                verification->folder, level_names[verification->level],
                shipped_manual("verify.md"));
}

static gboolean try_node(Verification *verification, Node *node, GError **error)
{
    gboolean is_installed = FALSE;
    if (!node_install(verification, node, &is_installed, error) ||
        (is_installed && !node->is_runtime && !node_check_modules(verification, node, error)))
        return FALSE;
    for (guint round = 1; round <= verification->options->rounds; round++)
        if (!node_check(verification, node, round,
                        is_installed ? NULL : "the packages did not install", error))
            return FALSE;
    return (!is_installed || node_remove(verification, node, error)) &&
           tree_remove(node->tree, error);
}

/* XML 1.0 has no way to write most control characters. */
static void escape_xml(GString *out, const char *text)
{
    g_autofree char *plain = g_strdup(text);
    for (char *at = plain; *at; at++)
        if (g_ascii_iscntrl(*at) && *at != '\n')
            *at = ' ';
    escape_html(out, plain);
}

static gboolean write_junit(const Verification *verification, Json *verdict, GError **error)
{
    g_autoptr(Json) values = json_redacted(verdict);
    json_set_number(values, "count", (gint64)json_length(json_get(values, "checks")));
    FOR_EACH_JSON (check, json_get(values, "checks")) {
        const char *status = json_get_text(check, "status");
        json_set_flag(check, "has-failed", text_is(status, "failed"));
        json_set_flag(check, "was-skipped", text_is(status, "skipped"));
    }
    const char *text =
        catalog_render(verification->options->catalog, "junit.xml", values, escape_xml, error);
    g_autofree char *path = path_join(verification->draft, JUNIT_FILE);
    return text && file_write(path, text, error);
}

static gboolean deliver(const Verification *verification, Json *verdict, const char *scratch,
                        const GPtrArray *earlier, GError **error)
{
    g_autofree char *path = path_join(verification->draft, VERDICT_FILE);
    g_autofree char *text = json_format(verdict);
    g_autofree char *folder = path_join(verification->home, VERIFY_FOLDER);
    return check_no_new_failure(verification, verdict, error) &&
           write_junit(verification, verdict, error) && file_write(path, text, error) &&
           output_deliver(verification->draft, scratch, folder, earlier, VERDICT_FILE, error);
}

static Verification verification_of(const VerifyOptions *options, const char *folder)
{
    Arena *arena = options->catalog->arena;
    return (Verification){.arena = arena,
                          .options = options,
                          .folder = folder,
                          .home = arena_take(arena, verdict_home(folder, options->cache)),
                          .check_files = arena_list(arena),
                          .outcomes = arena_list(arena)};
}

gboolean verify_is_possible(const VerifyOptions *options, const char *folder, GError **error)
{
    Verification verification = verification_of(options, folder);
    return read_result(&verification, error) && failure_check_options(&verification, error);
}

gboolean verify_describe_jobs(const VerifyOptions *options, const char *folder, Json *jobs,
                              GError **error)
{
    Verification verification = verification_of(options, folder);
    return read_result(&verification, error) && jobs_prepare(&verification, FALSE, error) &&
           checks_describe_jobs(&verification, jobs, error);
}

Json *verify_result(const VerifyOptions *options, const char *folder, GError **error)
{
    Arena *arena = options->catalog->arena;
    Verification verification = verification_of(options, folder);
    g_autoptr(Staging) beside =
        read_result(&verification, error) && failure_check_options(&verification, error) &&
                jobs_prepare(&verification, TRUE, error) && sandbox_probe(options->cache, error) &&
                folder_make(verification.home, error)
            ? staging_new(verification.home, error)
            : NULL;
    g_autoptr(Scratch) work = beside ? cache_scratch(options->cache, error) : NULL;
    if (!work)
        return NULL;
    /* A package may install a setuid program there. */
    chmod(work, 0700);
    verification.work = work;
    verification.draft = arena_take(arena, path_join(beside->folder, "draft"));
    const GPtrArray *nodes = nodes_provide(&verification, error);
    if (!nodes || !failure_check_level(&verification, error))
        return NULL;
    g_autoptr(GPtrArray) earlier = strings_new();
    verdict_add_files(verification.home, "", earlier);
    event_emit(EVENT_STARTED, "verify", NULL);
    gboolean was_tried = TRUE;
    FOR_EACH (Node, node, nodes)
        was_tried = was_tried && try_node(&verification, node, error);
    if (!event_finish("verify", was_tried) || !check_any_ran(&verification, error))
        return NULL;
    g_autoptr(Json) verdict = outcomes_describe(&verification);
    return deliver(&verification, verdict, beside->folder, earlier, error)
               ? g_steal_pointer(&verdict)
               : NULL;
}
