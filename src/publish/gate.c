#include "publish/gate.h"

#include "base/error.h"
#include "base/events.h"
#include "base/list.h"
#include "base/text.h"
#include "model/verdict_file.h"

/* A read-only result folder may have two verdicts, and a failure in either counts. */
static gboolean judge(const PublishOptions *options, const Incoming *incoming, gboolean *has_passed,
                      GError **error)
{
    const char *folder = incoming->folder;
    g_autofree char *home = verdict_home(folder, options->cache);
    const char *places[] = {folder, text_is(home, folder) ? NULL : home, NULL};
    for (const char **place = places; *place; place++) {
        if (!verdict_check_format(*place, error))
            return FALSE;
        g_autofree char *level = NULL;
        VerdictStatus status = verdict_status(*place, incoming->report, &level);
        if (status == VERDICT_STATUS_FAILED)
            return fail(error, ERROR_REFUSED,
                        "%s has failed verify\nSee the logs in %s/" VERIFY_FOLDER
                        ". When that is fixed, %s: hpcpkg verify %s",
                        folder, *place, text_is(*place, home) ? "run" : "have its owner run",
                        folder);
        *has_passed = *has_passed || status == VERDICT_STATUS_PASSED;
        if (level && !text_is(level, "native"))
            event_note_once("%s was verified only at the level '%s', without a package manager",
                            folder, level);
    }
    return TRUE;
}

/* Only the publisher knows who can read the repository, so this refuses nothing. */
static void note_licenses(const GPtrArray *all)
{
    FOR_EACH (const Incoming, incoming, all)
        FOR_EACH (const ReportComponent, component, incoming->report->components)
            if (component->redistribution)
                event_note_once("the licence of %s %s limits who may be given its packages: %s",
                                component->name, component->version, component->redistribution);
}

GPtrArray *gate_check(const PublishOptions *options, const GPtrArray *all, GError **error)
{
    note_licenses(options->is_trial ? NULL : all);
    GPtrArray *unverified = arena_list(options->catalog->arena);
    FOR_EACH (Incoming, incoming, options->is_trial ? NULL : all) {
        gboolean has_passed = FALSE;
        g_autoptr(GError) cause = NULL;
        if (judge(options, incoming, &has_passed, &cause)) {
            if (!has_passed && options->verify)
                g_ptr_array_add(unverified, incoming);
        } else if (options->takes_failed) {
            event_note("%s has not passed verify; --no-verify overrides that", incoming->folder);
        } else {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
    }
    return unverified;
}

gboolean gate_verify(const PublishOptions *options, const GPtrArray *unverified,
                     GHashTable *new_ids, GError **error)
{
    g_autoptr(GPtrArray) folders = strings_new();
    FOR_EACH (const Incoming, incoming, unverified) {
        g_autofree char *id = build_id(incoming->build);
        if (g_hash_table_remove(new_ids, id))
            strings_add(folders, incoming->folder, NULL);
    }
    return folders->len == 0 || options->verify(folders, options->verify_data, error);
}
