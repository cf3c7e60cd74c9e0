#include "cli/repo_summary.h"

#include "base/list.h"
#include "base/text.h"
#include "cli/output.h"
#include "publish/overview.h"

#include <string.h>

enum { MINUTE = 60 };

static Json *describe(const Publication *publication, GError **error)
{
    Json *overview = overview_describe(publication, error);
    if (overview)
        json_set(overview, "repo", publication->store->location);
    return overview;
}

/* A command may come after others, each on a line of its own. */
static void print_commands(const char *label, const char *commands)
{
    g_autoptr(GPtrArray) lines = strings_split(commands, "\n");
    FOR_EACH (const char, line, lines)
        print_result("%*s%s\n", (int)strlen(label), line_index ? "" : label, line);
}

static void print_set_up(Json *distro)
{
    FOR_EACH_JSON (command, json_get(distro, "set-up"))
        print_result("  %s\n", json_object_get_string(command));
}

static void print_key(Json *overview)
{
    const char *key = json_get_text(overview, "key");
    print_result("%s is %s%s\n", json_get_text(overview, "repo"),
                 key ? "signed with the key " : "not signed", key ? key : "");
}

static void set_builds(Json *document, const char *key, const GPtrArray *builds)
{
    g_autoptr(GPtrArray) ids = strings_new();
    FOR_EACH (const PublishedBuild, build, builds)
        g_ptr_array_add(ids, build_id(build));
    json_set_strings(document, key, ids);
}

static void print_builds(const char *label, Json *document, const char *key)
{
    FOR_EACH_JSON (id, json_get(document, key))
        print_result("%-13s %s\n", label, json_object_get_string(id));
}

static gboolean was_given(const Publication *publication, const char *distro, const char *name)
{
    const GPtrArray *lists[] = {publication->added, publication->unchanged};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (const PublishedBuild, build, lists[i])
            if (text_is(build->distro, distro) && text_is(build->name, name))
                return TRUE;
    return FALSE;
}

static void print_next_steps(const Publication *publication, Json *overview)
{
    FOR_EACH_JSON (distro, json_get(overview, "distros")) {
        g_autoptr(GPtrArray) commands = strings_new();
        FOR_EACH_JSON (build, json_get(distro, "builds"))
            if (was_given(publication, json_get_text(distro, "name"), json_get_text(build, "name")))
                strings_add_once(commands, json_get_text(build, "install"));
        if (commands->len == 0)
            continue;
        print_result("\nOn a %s node:\n", json_get_text(distro, "name"));
        print_set_up(distro);
        FOR_EACH (const char, command, commands)
            print_commands("  ", command);
    }
    if (!publication->ledger->base_url && !store_is_remote(publication->store->location) &&
        publication->added->len)
        print_result("\nThese commands are for nodes that mount this folder. For a web server, add "
                     "--base-url URL.\n");
}

gboolean repo_print_change(const Publication *publication, gboolean is_json, GError **error)
{
    g_autoptr(Json) document = describe(publication, error);
    if (!document)
        return FALSE;
    set_builds(document, "added", publication->added);
    set_builds(document, "unchanged", publication->unchanged);
    set_builds(document, "left-out", publication->left_out);
    set_builds(document, "removed", publication->removed);
    json_set_flag(document, "written", publication->has_written);
    if (is_json) {
        print_json(document);
        return TRUE;
    }
    const PublishOptions *options = publication->options;
    print_builds(options->is_dry_run ? "Would publish" : "Published", document, "added");
    print_builds("Already there", document, "unchanged");
    print_builds("Left out", document, "left-out");
    print_builds(options->is_dry_run ? "Would remove" : "Removed", document, "removed");
    if (!publication->has_written)
        print_result("Nothing was changed%s.\n", options->is_dry_run ? ": this was a dry run" : "");
    if (options->is_dry_run)
        return TRUE;
    if (publication->removed->len && options->grace)
        print_result(
            "The files stay for %d minutes, for nodes in the middle of an update, and a later "
            "publish removes them.\nTo remove them now: hpcpkg repo remove --grace 0 --repo %s\n",
            (int)(options->grace / MINUTE), publication->store->location);
    print_key(document);
    print_next_steps(publication, document);
    return TRUE;
}

static void print_build(Json *build)
{
    print_result("\n  %s (%s)\n", json_get_text(build, "name"), json_get_text(build, "arch"));
    print_commands("    ", json_get_text(build, "install"));
    print_result("    module load %s\n", json_get_text(build, "module"));
    FOR_EACH_JSON (release, json_get(build, "releases")) {
        print_result("    %s  %s  %zu packages, %s\n", json_get_text(release, "id"),
                     json_get_text(release, "published"),
                     json_length(json_get(release, "packages")),
                     json_get_text(release, "size-text"));
        if (json_get(release, "roll-back"))
            print_commands("      roll back: ", json_get_text(release, "roll-back"));
    }
}

gboolean repo_print_list(const Publication *publication, gboolean is_json, GError **error)
{
    g_autoptr(Json) overview = describe(publication, error);
    if (overview && is_json)
        print_json(overview);
    if (!overview || is_json)
        return overview != NULL;
    print_key(overview);
    if (publication->ledger->builds->len == 0)
        print_result("It holds no builds.\n");
    FOR_EACH_JSON (distro, json_get(overview, "distros")) {
        print_result("\n%s\n", json_get_text(distro, "name"));
        print_set_up(distro);
        FOR_EACH_JSON (build, json_get(distro, "builds"))
            print_build(build);
    }
    return TRUE;
}
