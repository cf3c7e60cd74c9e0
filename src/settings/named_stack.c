#include "settings/named_stack.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "plan/plan.h"

#include <string.h>

/* A stack, and the name by which --stack finds it. */
typedef struct {
    const char *name;
    const Stack *stack;
} Found;

/* Any stack can be built with any MPI. */
static const char *find_lacking(const Catalog *catalog, const Stack *stack, const GPtrArray *named)
{
    FOR_EACH (const char, name, named)
        if (!stack_entry(stack, name) && !catalog_is_mpi(catalog, name))
            return name;
    return NULL;
}

static gboolean extends(const Stack *stack, const Stack *ancestor)
{
    for (const Stack *base = stack->base; base; base = base->base)
        if (text_is(base->name, ancestor->name))
            return TRUE;
    return FALSE;
}

/* `unread` gets the error of the first stack that cannot be read. */
static GPtrArray *load_all(const Catalog *catalog, GError **unread)
{
    GPtrArray *all = arena_list(catalog->arena);
    g_autoptr(GPtrArray) names = catalog_names(catalog, DATA_STACK);
    FOR_EACH (const char, name, names) {
        Found *found = arena_new0(catalog->arena, Found);
        *found = (Found){arena_copy(catalog->arena, name),
                         stack_load(catalog, name, *unread ? NULL : unread)};
        if (found->stack)
            g_ptr_array_add(all, found);
    }
    return all;
}

/* Those that extend `start` and have the names, without those that extend another of them. */
static GPtrArray *find_nearest(const Catalog *catalog, const GPtrArray *all, const Stack *start,
                               const GPtrArray *named)
{
    GPtrArray *nearest = arena_strings(catalog->arena);
    FOR_EACH (const Found, found, all) {
        gboolean fits = extends(found->stack, start) && !find_lacking(catalog, found->stack, named);
        FOR_EACH (const Found, other, fits ? all : NULL)
            fits &= other == found || !extends(found->stack, other->stack) ||
                    !extends(other->stack, start) || find_lacking(catalog, other->stack, named);
        if (fits)
            strings_add(nearest, found->name, NULL);
    }
    return nearest;
}

static char *advise_on_name(const Catalog *catalog, const GPtrArray *all, const char *name)
{
    g_autoptr(GPtrArray) known = strings_new();
    FOR_EACH (const Found, found, all) {
        FOR_EACH (const StackEntry, entry, found->stack->components)
            strings_add_once(known, entry->name);
        FOR_EACH (const StackEntry, entry, found->stack->optional)
            strings_add_once(known, entry->name);
    }
    strings_sort(known);
    if (strings_contain(known, name) || catalog_is_mpi(catalog, name))
        return NULL;
    if (strchr(name, '/') || g_str_has_suffix(name, ".yaml"))
        return g_strdup("Name a component, not a file. Give a stack's file with --stack, and a "
                        "folder of recipes with --specs.");
    if (list_find(all, name))
        return g_strdup_printf("That is a stack: write --stack %s.", name);
    if (catalog_find(catalog, DATA_DISTRO, name, NULL))
        return g_strdup_printf("That is a distro: write --distro %s.", name);
    if (catalog_find(catalog, DATA_RECIPE, name, NULL))
        return g_strdup("It has a recipe, but no stack gives its version. Add it to the "
                        "'components' of a stack.");
    return text_suggest(name, known);
}

static void explain_lack(const Catalog *catalog, const GPtrArray *all, const Stack *stack,
                         const GPtrArray *named, GError **error)
{
    FOR_EACH (const char, name, named) {
        g_autofree char *advice =
            stack_entry(stack, name) ? NULL : advise_on_name(catalog, all, name);
        if (advice) {
            error_set(error, ERROR_INPUT, "no stack has a component '%s'\n%s", name, advice);
            return;
        }
    }
    g_autoptr(GPtrArray) options = strings_new();
    FOR_EACH (const Found, found, all)
        if (!find_lacking(catalog, found->stack, named))
            strings_addf(options, "--stack %s", found->name);
    g_autofree char *choice = strings_join(options, " or ");
    error_set(error, ERROR_INPUT, "the stack %s has no %s", stack->name,
              find_lacking(catalog, stack, named));
    if (options->len)
        error_advise(error, "Choose one that has it: %s.", choice);
    else
        error_advise(
            error, "No single stack has all the components that you name. Build them one by one.");
}

const char *named_stack(const Catalog *catalog, const char *stack, gboolean has_chosen,
                        const GPtrArray *named, GError **error)
{
    if (!list_item(named, 0))
        return stack;
    const Stack *start = stack_load(catalog, stack, error);
    if (!start || !find_lacking(catalog, start, named))
        return start ? stack : NULL;
    g_autoptr(GError) unread = NULL;
    const GPtrArray *all = load_all(catalog, &unread);
    const GPtrArray *nearest = has_chosen ? NULL : find_nearest(catalog, all, start, named);
    if (list_item(nearest, 1)) {
        g_autofree char *names = strings_join(named, " and ");
        g_autofree char *choice = strings_join(nearest, " or --stack ");
        return fail_null(error, ERROR_INPUT,
                         "several stacks that extend %s have %s\nChoose one: --stack %s.",
                         start->name, names, choice);
    }
    if (list_item(nearest, 0))
        return list_item(nearest, 0);
    explain_lack(catalog, all, start, named, error);
    if (unread)
        error_advise(error, "One stack could not be read: %s", unread->message);
    return NULL;
}
