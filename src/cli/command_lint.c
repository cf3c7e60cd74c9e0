#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "lint/lint.h"

#include <stdlib.h>

static GPtrArray *files_to_check(const Invocation *invocation, GError **error)
{
    const Catalog *catalog = invocation->catalog;
    g_autoptr(GPtrArray) places = strings_new();
    strings_extend(places, invocation->operands->len ? invocation->operands : catalog->own);
    if (places->len == 0) {
        g_ptr_array_add(places, path_join(catalog->shipped, "specs"));
        strings_add(places, catalog->shipped, NULL);
    }
    GPtrArray *paths = arena_strings(catalog->arena);
    FOR_EACH (const char, place, places) {
        guint before = paths->len;
        if (path_is_folder(place))
            lint_add_files(place, paths);
        else
            strings_add(paths, place, NULL);
        if (paths->len == before)
            return fail_null(error, ERROR_INPUT,
                             "%s contains no recipe, stack, site or distro\nThe names of such "
                             "files end in .yaml.",
                             place);
    }
    return paths;
}

int command_lint(const Invocation *invocation, GError **error)
{
    const GPtrArray *paths = files_to_check(invocation, error);
    if (!paths)
        return EXIT_BAD_INPUT;
    const Linter linter = {invocation->catalog, settings_check,
                           arena_list(invocation->catalog->arena),
                           arena_list(invocation->catalog->arena)};
    FOR_EACH (const char, path, paths)
        lint_file(&linter, path);
    gboolean is_json = settings_switch(invocation->settings, "json");
    g_autoptr(Json) document = json_object_new_object();
    json_set_strings(document, "files", paths);
    Json *findings = json_add_array(document, "findings");
    guint errors = 0;
    FOR_EACH (const Finding, finding, linter.findings) {
        const char *level = finding->is_error ? "error" : "warning";
        Json *item = json_append_object(findings);
        json_set(item, "level", level);
        json_set(item, "message", finding->message);
        errors += finding->is_error != 0;
        g_autofree char *indented = text_replace(finding->message, "\n", "\n  ");
        if (!is_json)
            print_result("%s: %s\n", level, indented);
    }
    if (is_json)
        print_json(document);
    else
        print_result("files: %u, errors: %u, warnings: %u\n", paths->len, errors,
                     linter.findings->len - errors);
    return errors ? EXIT_BAD_INPUT : EXIT_SUCCESS;
}
