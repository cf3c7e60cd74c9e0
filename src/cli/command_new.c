#include "base/interrupt.h"
#include "base/list.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "draft/draft.h"
#include "settings/site_choice.h"

#include <stdlib.h>

static void print_summary(const DraftRequest *request, Json *found)
{
    g_autofree char *folder = text_shell_word(request->folder);
    print_result("%s %s builds with %s.\n\nWrote %s and %s.\n", request->name,
                 json_get_text(found, "version"), json_get_text(found, "system"),
                 json_get_text(found, "recipe"), json_get_text(found, "stack"));
    print_result("Check 'summary', 'license' and 'expect' in the recipe. Then:\n  hpcpkg lint %s\n "
                 " hpcpkg build --specs %s --stack %s\n",
                 folder, folder, request->name);
}

int command_new(const Invocation *invocation, GError **error)
{
    interrupt_catch();
    const Catalog *catalog = invocation->catalog;
    const Settings *settings = site_settings(invocation, error);
    if (settings && invocation->operands->len != 2)
        error_set(
            error, ERROR_INPUT,
            "'new' takes a name and a source\nFor example: hpcpkg new hello hello-1.0.tar.gz");
    if (*error)
        return EXIT_BAD_INPUT;
    const char *name = list_item(invocation->operands, 0);
    const GPtrArray *versions = settings_named(settings, "set");
    const char *version = pairs_text(versions, name);
    const char *base = settings_text(settings, "stack");
    const char *to = pairs_text(invocation->flags, "to");
    const char *own = list_item(catalog->own, 0);
    const Fetcher fetcher = {.arena = catalog->arena, .cache = settings_cache(settings)};
    const DraftRequest request = {.catalog = catalog,
                                  .fetcher = &fetcher,
                                  .name = name,
                                  .source = list_item(invocation->operands, 1),
                                  .version = version ? version : pairs_text(versions, ""),
                                  .base = base ? base : DEFAULT_STACK,
                                  .folder = to    ? to
                                            : own ? own
                                                  : "specs"};
    g_autoptr(Json) found = draft_recipe(&request, error);
    if (!found)
        return EXIT_BAD_INPUT;
    static const char *const keys[] = {"name",    "version", "url",  "sha256", "system",
                                       "license", "needs",   "uses", "recipe", "stack"};
    g_autoptr(Json) document = json_object_new_object();
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_object_add(document, keys[i], json_object_get(json_get(found, keys[i])));
    if (settings_switch(settings, "json"))
        print_json(document);
    else
        print_summary(&request, found);
    return EXIT_SUCCESS;
}
