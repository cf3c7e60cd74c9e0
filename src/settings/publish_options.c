#include "settings/publish_options.h"

#include "base/error.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/list.h"
#include "base/text.h"

enum { MINUTE = 60, DEFAULT_GRACE_MINUTES = 60 };

static gboolean read_base_url(const Settings *settings, PublishOptions *options, GError **error)
{
    const char *url = settings_text(settings, "base-url");
    if (url && !text_matches(url, "^((https?|ftp)://[^/@?#\\s]+|file://(?=/))(/[^?#]*)?$"))
        return fail(error, ERROR_INPUT,
                    "--base-url: '%s' is not valid\nIt must be an http://, https://, ftp:// or "
                    "file:/// URL without a login or a query, since every node reads it.",
                    url);
    options->base_url = url ? arena_take(options->catalog->arena, url_for_pasting(url)) : NULL;
    return TRUE;
}

static gboolean has_flag(const Invocation *invocation, const char *option)
{
    return list_find(invocation->flags, option) != NULL;
}

PublishOptions *publish_options_read(const Invocation *invocation, const char *repo, GError **error)
{
    const Settings *settings = invocation->settings;
    interrupt_catch();
    error_name_folder_options("--repo");
    if (has_flag(invocation, "key") && has_flag(invocation, "unsigned"))
        return fail_null(error, ERROR_INPUT,
                         "--unsigned contradicts --key\nLeave one of them out.");
    PublishOptions *options = arena_new0(invocation->catalog->arena, PublishOptions);
    gboolean is_unsigned =
        settings_switch(settings, "unsigned") && settings_prefer(settings, "unsigned", "key");
    gint64 keep = 0;
    gint64 grace = DEFAULT_GRACE_MINUTES;
    *options = (PublishOptions){.catalog = invocation->catalog,
                                .cache = settings_cache(settings),
                                .repo = repo ? repo : settings_text(settings, "repo"),
                                .key = is_unsigned ? NULL : settings_text(settings, "key"),
                                .is_unsigned = is_unsigned,
                                .sweeps = has_flag(invocation, "grace"),
                                .repairs = settings_switch(settings, "repair"),
                                .restores = settings_switch(settings, "restore"),
                                /* A setting is too easily forgotten to overrule a failure. */
                                .takes_failed = has_flag(invocation, "no-verify"),
                                .is_dry_run = settings_switch(settings, "dry-run")};
    if (!options->repo || text_is(options->repo, NO_REPO))
        return fail_null(error, ERROR_INPUT,
                         "no repository is named\nAdd --repo DIR or --repo URL.");
    if (!settings_number(settings, "keep", 1, &keep, error) ||
        !settings_number(settings, "grace", 0, &grace, error) ||
        !read_base_url(settings, options, error))
        return NULL;
    options->keep = (guint)keep;
    options->grace = grace * MINUTE;
    /* A folder that a group may write to stays so for the next publisher. */
    struct stat status;
    if (stat(options->repo, &status) == 0 && (status.st_mode & S_IWGRP))
        umask(002);
    return options;
}
