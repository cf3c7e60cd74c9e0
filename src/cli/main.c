#include "base/error.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/list.h"
#include "base/output.h"
#include "base/shipped.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/completion.h"
#include "cli/man_page.h"
#include "cli/output.h"
#include "cli/progress.h"

#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const Command commands[] = {
    {"build", FOR_BUILD, "[COMPONENT...]",
     "Build a stack, or some of its components, into packages", command_build},
    {"status", FOR_STATUS, NULL, "Show, follow or cancel the builds of a matrix", command_status},
    {"verify", FOR_VERIFY, "RESULT...", "Install a build in a clean system, and test it",
     command_verify},
    {"publish", FOR_PUBLISH, "RESULT...", "Add builds to a signed yum and apt repository",
     command_publish},
    {"diff", FOR_DIFF, "[RESULT|REPO|BUILD] RESULT|REPO|BUILD",
     "Show what differs between two builds, here or published", command_diff},
    {"repo", FOR_REPO, "list | check | remove [DISTRO/[ARCH/]]NAME[@RELEASE]...",
     "Show, check or prune a published repository", command_repo},
    {"key", FOR_KEY, "new [\"NAME <ADDRESS>\"]", "Make a key to sign with", command_key},
    {"new", FOR_NEW, "NAME URL|PATH", "Write a first recipe for an archive or a folder",
     command_new},
    {"lint", FOR_LINT, "[PATH...]", "Check recipes, stacks, sites and distro files", command_lint},
    {"deps", FOR_DEPS, "[COMPONENT...]", "Show the distro's packages that a build needs",
     command_deps},
    {"fetch", FOR_FETCH, "[COMPONENT...]", "Download all that a build needs, for a closed network",
     command_fetch},
    {"doctor", FOR_DOCTOR, "[COMPONENT...]", "Check that this host can build", command_doctor},
    {"site", FOR_SITE, NULL, "Show which site applies, and how it submits jobs", command_site},
    {"list", FOR_LIST, "distros|stacks|specs|sites|compilers",
     "List the distros, stacks, recipes, sites or compilers", command_list},
    {"shell", FOR_SHELL, "[-- COMMAND...]", "Open a shell where the last step failed",
     command_shell},
    {"clean", FOR_CLEAN, NULL, "Show the size of the cache, and remove old entries", command_clean},
    {0},
};

static void print_usage(void (*print)(const char *format, ...))
{
    print("Usage: hpcpkg COMMAND [OPTION...]\n\n");
    for (const Command *command = commands; command->name; command++)
        print("  %-7s %s\n", command->name, command->summary);
    print("\nFor example: hpcpkg build --distro rocky9 --gpu rocm\n"
          "Only UCX:    hpcpkg build ucx\n"
          "A command's options: hpcpkg COMMAND --help\n");
}

static const Command *find_command(const char *name, GError **error)
{
    g_autoptr(GPtrArray) known = strings_new();
    for (const Command *command = commands; command->name; command++) {
        if (text_is(command->name, name))
            return command;
        strings_add(known, command->name, NULL);
    }
    g_autofree char *advice = text_suggest(name, known);
    if (name[0] == '-')
        return fail_null(error, ERROR_INPUT,
                         "the command comes before the options\n%s\nSee: hpcpkg --help", advice);
    return fail_null(error, ERROR_INPUT, "unknown command '%s'\n%s\nSee: hpcpkg --help", name,
                     advice);
}

static const Catalog *open_catalog(Arena *arena, const Settings *settings, GError **error)
{
    if (!shipped_require(error))
        return NULL;
    Catalog *catalog = arena_new0(arena, Catalog);
    *catalog = (Catalog){arena, shipped_folder(), arena_strings(arena), arena_map(arena),
                         arena_map(arena)};
    const GPtrArray *folders = settings_all(settings, "specs");
    FOR_EACH (const char, folder, folders) {
        if (!path_is_folder(folder))
            return fail_null(error, ERROR_INPUT, "--specs: there is no folder %s\nCheck the path.",
                             folder);
        catalog_add_folder(catalog, folder);
    }
    return catalog;
}

static int run(Arena *arena, char **argv, gboolean *is_json, GError **error)
{
    Invocation invocation = {.program = argv[0], .command = find_command(argv[1], error)};
    GPtrArray *operands = arena_strings(arena);
    invocation.operands = operands;
    if (!invocation.command ||
        !(invocation.flags =
              arguments_parse(arena, invocation.command, argv + 1, operands, error)) ||
        !(invocation.settings = settings_load(arena, invocation.flags, error)))
        return EXIT_BAD_INPUT;
    *is_json = settings_switch(invocation.settings, "json");
    invocation.catalog = open_catalog(arena, invocation.settings, error);
    if (!invocation.catalog)
        return EXIT_BAD_INPUT;
    g_autoptr(Progress) progress G_GNUC_UNUSED =
        progress_start(settings_switch(invocation.settings, "quiet")     ? PROGRESS_QUIET
                       : settings_switch(invocation.settings, "verbose") ? PROGRESS_VERBOSE
                                                                         : PROGRESS_NORMAL);
    return invocation.command->run(&invocation, error);
}

static int report_error(const GError *error, gboolean is_json)
{
    int status = error_exit_status(error);
    print_error(error->message);
    if (is_json) {
        g_autoptr(Json) document = json_object_new_object();
        json_set(document, "error", error->message);
        json_set_number(document, "status", status);
        print_json(document);
    }
    return status;
}

/* It ends with the process. Freeing a large plan piece by piece takes a quarter of a dry run. */
static Arena *volatile command_arena;

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    output_take_umask();
    /* With a heap for each thread, a matrix would keep what each of its cells has freed. */
    mallopt(M_ARENA_MAX, 2);
    if (argc < 2) {
        print_usage(print_message);
        return EXIT_BAD_INPUT;
    }
    if (text_matches(argv[1], "^(--help|-h|help)$")) {
        print_usage(print_result);
        return EXIT_SUCCESS;
    }
    if (text_is(argv[1], "--version")) {
        print_result("hpcpkg %s\n", HPCPKG_VERSION);
        return EXIT_SUCCESS;
    }
    if (text_is(argv[1], "--complete") && argc == 3) {
        completion_print(commands, argv[2]);
        return EXIT_SUCCESS;
    }
    Arena *arena = command_arena = arena_new();
    g_autoptr(GError) error = NULL;
    gboolean is_json = settings_glimpse_json(argv);
    int status = EXIT_SUCCESS;
    if (text_is(argv[1], "--man"))
        man_page_print(commands, argv[2], &error);
    else
        status = run(arena, argv, &is_json, &error);
    if (!error && ferror(stdout))
        error_set(&error, ERROR_STEP, "cannot write to standard output\nCheck where it leads.");
    if (error)
        status = report_error(error, is_json);
    arena_close(arena);
    interrupt_reraise();
    return status;
}
