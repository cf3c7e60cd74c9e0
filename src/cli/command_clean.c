#include "base/error.h"
#include "base/interrupt.h"
#include "base/list.h"
#include "base/text.h"
#include "cli/clean_summary.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "settings/site_choice.h"

#include <stdlib.h>

#define KIB 1024.0

typedef struct {
    const char *pattern;
    double factor;
} Suffix;

typedef struct {
    const char *option;
    const Suffix *suffixes; /* up to one without a pattern */
    const char *advice;
} Quantity;

static const Quantity age = {
    "older-than",
    (const Suffix[]){
        {"h", G_TIME_SPAN_HOUR}, {"d", G_TIME_SPAN_DAY}, {"w", 7 * G_TIME_SPAN_DAY}, {0}},
    "It must be a number of hours, days or weeks, such as 12h, 30d or 2w."};

/* clang-format off */
static const Quantity size = {
    "max-size",
    (const Suffix[]){{"kB?", 1e3}, {"MB?", 1e6}, {"GB?", 1e9}, {"TB?", 1e12},
                   {"KiB?", KIB}, {"MiB?", KIB * KIB}, {"GiB?", KIB * KIB * KIB},
                   {"TiB?", KIB * KIB * KIB * KIB}, {0}},
    "It must be a number with k, M, G or T, such as 500M, 20G or 1.5TiB."};
/* clang-format on */

/* A number without a unit is refused: 20 bytes for 20G would empty the cache. */
static gboolean read_quantity(const Settings *settings, const Quantity *quantity, gint64 *value,
                              GError **error)
{
    const Pair *given = list_find(settings_values(settings), quantity->option);
    if (!given)
        return TRUE;
    for (const Suffix *suffix = quantity->suffixes; suffix->pattern; suffix++) {
        g_autofree char *regex =
            g_strdup_printf("(?i)\\A([0-9]+(\\.[0-9]+)?) ?%s\\z", suffix->pattern);
        g_autofree char *number = text_capture(given->text, regex);
        if (!number)
            continue;
        double exact = g_ascii_strtod(number, NULL) * suffix->factor;
        *value = exact < (double)G_MAXINT64 ? (gint64)exact : G_MAXINT64;
        return TRUE;
    }
    g_autofree char *flag = g_strconcat("--", quantity->option, NULL);
    return fail(error, ERROR_INPUT, "%s: '%s' is not valid\n%s", given->where ? given->where : flag,
                given->text, quantity->advice);
}

static gboolean read_limits(const Invocation *invocation, TrimLimits *limits, GError **error)
{
    const Settings *settings = invocation->settings;
    const GPtrArray *flags = invocation->flags;
    if (list_find(flags, "all") && (list_find(flags, age.option) || list_find(flags, size.option)))
        return fail(error, ERROR_INPUT,
                    "--all cannot be combined with --older-than or --max-size\nGive either --all "
                    "or the limits.");
    *limits = (TrimLimits){.most_age = NO_LIMIT,
                           .most_size = NO_LIMIT,
                           .removes_all = settings_switch(settings, "all") &&
                                          settings_prefer(settings, "all", age.option) &&
                                          settings_prefer(settings, "all", size.option),
                           .is_dry_run = settings_switch(settings, "dry-run")};
    return read_quantity(settings, &age, &limits->most_age, error) &&
           read_quantity(settings, &size, &limits->most_size, error);
}

/* A site may name the cache, but what to remove is the user's to say. */
static const char *find_cache(const Invocation *invocation, GError **error)
{
    const Settings *settings = site_settings(invocation, error);
    return settings ? settings_cache(settings) : NULL;
}

int command_clean(const Invocation *invocation, GError **error)
{
    interrupt_catch();
    error_name_folder_options("--cache");
    TrimLimits limits;
    const char *cache =
        read_limits(invocation, &limits, error) ? find_cache(invocation, error) : NULL;
    if (!cache)
        return EXIT_BAD_INPUT;
    Survey *survey = survey_cache(invocation->catalog->arena, cache, error);
    if (!survey || !trim_cache(survey, &limits, error))
        return EXIT_STEP_FAILED;
    g_autoptr(Json) document = clean_describe(cache, survey, &limits);
    if (settings_switch(invocation->settings, "json"))
        print_json(document);
    else
        clean_print(document, &limits, settings_switch(invocation->settings, "verbose"));
    return EXIT_SUCCESS;
}
