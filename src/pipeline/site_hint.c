#include "pipeline/site_hint.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "settings/named_stack.h"

#include <string.h>

typedef struct {
    const Invocation *invocation;
    const Site *site;
    const char *failure;
    gboolean changes_stack;
    const char *stack; /* the site's, when it takes the place of the user's */
} SiteHint;

static const Site *find_suggested_site(const Catalog *catalog)
{
    g_autoptr(GPtrArray) names = catalog_names(catalog, DATA_SITE);
    FOR_EACH (const char, name, names) {
        const Site *site = site_load(catalog, name, NULL);
        if (site && site->suggest_when_unreachable)
            return site;
    }
    return NULL;
}

static gboolean mirror_conflicts(const SiteHint *hint, const char *mirror)
{
    g_autofree char *name = text_capture(mirror, "^([^=]*)=");
    g_autofree char *start = text_capture(mirror, "=([^?]*[^?/])");
    if (!name || !start)
        return TRUE;
    if (hint->changes_stack && catalog_find(hint->invocation->catalog, DATA_RECIPE, name, NULL))
        return TRUE;
    g_autofree char *below = g_strconcat(start, "/", NULL);
    return strstr(hint->failure, below) != NULL;
}

/* Whether it would lead back to what could not be reached, or is about the other stack. */
static gboolean conflicts(const SiteHint *hint, const Pair *setting)
{
    if (text_is(setting->name, "mirror"))
        return mirror_conflicts(hint, setting->text);
    return text_matches(setting->name, "^(site|root|gpu-sdk-from)$") ||
           (hint->changes_stack && text_matches(setting->name, "^(stack|set|source)$"));
}

static char *command_of(const SiteHint *hint)
{
    const Invocation *invocation = hint->invocation;
    g_autoptr(GPtrArray) argv = strings_new();
    strings_add(argv, invocation->program, invocation->command->name, NULL);
    strings_extend(argv, invocation->operands);
    FOR_EACH (const Pair, flag, invocation->flags) {
        if (conflicts(hint, flag))
            continue;
        strings_addf(argv, "--%s", flag->name);
        if (option_find(flag->name)->value != OPTION_SWITCH)
            strings_add(argv, flag->text, NULL);
    }
    strings_add(argv, "--site", hint->site->name, NULL);
    /* A variable or a config file outranks the site, but not a flag. */
    FOR_EACH (const Pair, setting, settings_values(invocation->settings)) {
        if (hint->stack && setting->where && text_is(setting->name, "stack")) {
            strings_add(argv, "--stack", hint->stack, NULL);
            break;
        }
    }
    return text_command(argv);
}

/* The variables and config lines that no flag can take back. */
static GPtrArray *obstacles_of(const SiteHint *hint)
{
    GPtrArray *places = strings_new();
    FOR_EACH (const Pair, setting, settings_values(hint->invocation->settings))
        if (setting->where && !text_matches(setting->name, "^(site|stack)$") &&
            conflicts(hint, setting))
            strings_add_once(places, setting->where);
    return places;
}

void site_hint_add(const Invocation *invocation, const Cell *cell, GError **error)
{
    const Catalog *catalog = invocation->catalog;
    const Site *site = find_suggested_site(catalog);
    gboolean changes_stack = catalog_is_shipped(catalog, DATA_STACK, cell->selection.stack);
    gboolean would_help =
        g_error_matches(*error, HPCPKG_ERROR, ERROR_MIRROR_UNREACHABLE) ||
        (g_error_matches(*error, HPCPKG_ERROR, ERROR_SOURCE_UNREACHABLE) && changes_stack);
    if (!site || !would_help || cell->selection.lock ||
        (cell->selection.site && text_is(cell->selection.site->name, site->name)))
        return;
    const char *stack = changes_stack ? pairs_text(site->settings, "stack") : NULL;
    if (stack && !(stack = named_stack(catalog, stack, FALSE, cell->selection.named, NULL)))
        return;
    SiteHint hint = {invocation, site, (*error)->message, changes_stack, stack};
    g_autofree char *command = command_of(&hint);
    g_autoptr(GPtrArray) obstacles = obstacles_of(&hint);
    error_advise(error, "%s%s%s:\n  %s", site->summary ? site->summary : site->name,
                 stack ? ", this builds the stack " : "", stack ? stack : "", command);
    if (site->caveat)
        error_advise(error, "%s", site->caveat);
    FOR_EACH (const char, place, obstacles)
        error_advise(error, "First remove %s, which overrides the site's setting.", place);
}
