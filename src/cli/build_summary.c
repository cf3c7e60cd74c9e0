#include "cli/build_summary.h"

#include "base/list.h"
#include "base/text.h"
#include "cli/output.h"
#include "model/disabled_repo.h"

#include <string.h>

static void print_heading(Json *report)
{
    Json *root = json_get(report, "root");
    Json *own = json_get(report, "compiler");
    g_autofree char *compiler =
        g_strjoin(" ", own ? json_get_text(own, "name") : "GCC",
                  own ? json_get_text(own, "version") : json_get_text(root, "gcc"), NULL);
    print_result("%s for %s (%s root, %s, glibc %s)\n", json_get_text(report, "name"),
                 json_get_text(report, "distro"), json_get_text(root, "kind"), compiler,
                 json_get_text(root, "glibc"));
}

static void print_flags(Json *list)
{
    g_autoptr(GPtrArray) flags = strings_new();
    FOR_EACH_JSON (flag, list)
        strings_add(flags, json_object_get_string(flag), NULL);
    g_autofree char *text = text_command(flags);
    print_result("%s\n", text);
}

static void print_passes(Json *passes)
{
    if (!passes)
        return;
    json_object_iter pass;
    json_object_object_foreachC (passes, pass) {
        print_result("  pass    %s: ", pass.key);
        print_flags(pass.val);
    }
}

static void print_steps(Json *steps)
{
    size_t width = 0;
    FOR_EACH_JSON (step, steps)
        width = MAX(width, strlen(json_get_text(step, "name")));
    print_result("\n");
    FOR_EACH_JSON (step, steps) {
        const char *name = json_get_text(step, "name");
        const char *reason = json_get_text(step, "reason");
        if (reason)
            print_result("to run  %-*s  %s\n", (int)width, name, reason);
        else
            print_result("cached  %s\n", name);
    }
}

void summary_print_plan(Json *report)
{
    print_heading(report);
    FOR_EACH_JSON (item, json_get(report, "sdks"))
        print_result("\n%s %s\n  from    %s\n", json_get_text(item, "name"),
                     json_get_text(item, "version"), json_get_text(item, "from"));
    FOR_EACH_JSON (item, json_get(report, "components")) {
        Json *source = json_get(item, "source");
        print_result("\n%s %s%s\n  from    %s\n", json_get_text(item, "name"),
                     json_get_text(item, "version"),
                     json_object_get_boolean(json_get(item, "repacked")) ? ", a repacked binary"
                                                                         : "",
                     json_get_text(source, json_get(source, "path") ? "path" : "url"));
        FOR_EACH_JSON (archive, json_get(source, "more-archives"))
            print_result("  and     %s\n", json_get_text(archive, "url"));
        print_result("  prefix  %s\n  module  %s\n  flags   ", json_get_text(item, "prefix"),
                     json_get_text(item, "module"));
        print_flags(json_get(item, "flags"));
        print_passes(json_get(item, "passes"));
    }
    print_steps(json_get(report, "steps"));
    print_result("\nNothing was built: this was a dry run.\n");
}

static void print_packages(Json *report)
{
    size_t width = 0;
    FOR_EACH_JSON (item, json_get(report, "packages"))
        width = MAX(width, strlen(json_get_text(item, "file")));
    FOR_EACH_JSON (item, json_get(report, "packages")) {
        g_autofree char *size =
            g_format_size((guint64)json_object_get_int64(json_get(item, "size")));
        print_result("  %-*s  %s\n", (int)width, json_get_text(item, "file"), size);
    }
}

static void print_sdk_advice(Json *report)
{
    g_autoptr(GPtrArray) linked = strings_new();
    FOR_EACH_JSON (component, json_get(report, "components"))
        if (json_object_get_boolean(json_get(component, "links-gpu")))
            strings_add(linked, json_get_text(component, "name"), NULL);
    g_autofree char *names = strings_join(linked, ", ");
    FOR_EACH_JSON (sdk, json_get(report, "sdks")) {
        const char *runtime = json_get_text(sdk, "runtime");
        print_result("\nThe %spackages were built with %s %s (from %s), ", *names ? "" : "-gpu ",
                     json_get_text(sdk, "name"), json_get_text(sdk, "version"),
                     json_get_text(sdk, "from"));
        if (json_object_get_boolean(json_get(sdk, "is-dependency")))
            print_result("and require it%s.\n",
                         runtime ? ":\nGPU nodes need its vendor's repository" : "");
        else
            print_result("and do not install it.\nGPU nodes need that release in %s; --gpu-runtime "
                         "names another folder.\n",
                         runtime);
    }
    if (*names)
        print_result("Nodes without a GPU need it too, but no driver, for: %s.\n", names);
    else if (json_length(json_get(report, "sdks")))
        print_result("Nodes without a GPU need neither those packages nor %s.\n",
                     json_get_text(json_get(report, "use"), "package"));
}

static void print_critical_path(Json *path)
{
    enum { SHORTEST_SHOWN = 60 };
    double seconds = json_object_get_double(json_get(path, "seconds"));
    if (seconds < SHORTEST_SHOWN)
        return;
    g_autoptr(GPtrArray) names = strings_new();
    FOR_EACH_JSON (name, json_get(path, "steps"))
        strings_add(names, json_object_get_string(name), NULL);
    g_autofree char *chain = strings_join(names, " > ");
    g_autofree char *whole = format_duration(seconds);
    g_autofree char *serial =
        format_duration(json_object_get_double(json_get(path, "serial-seconds")));
    print_result("\nCritical path, %s: %s\nMore cores cannot make this build shorter than %s.\n",
                 whole, chain, serial);
}

static void print_install(const char *folder, Json *use)
{
    /* apt takes a word for a file only when it starts with a dot or a slash. */
    g_autofree char *path =
        g_strconcat(strchr("./", *folder) ? "" : "./", folder, "/packages", NULL);
    g_autofree char *quoted = text_shell_word(path);
    g_autofree char *files = g_strdup_printf("%s/*.%s", quoted, json_get_text(use, "format"));
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *needed = arena_list(arena);
    FOR_EACH_JSON (repo, json_get(use, "disabled-repos"))
        g_ptr_array_add(needed, schema_from_json(arena, &needed_repo_schema, repo, "", NULL));
    g_autofree char *installer =
        g_strjoin(" ", json_get_text(use, "installer"), json_get_text(use, "files-option"), NULL);
    g_autofree char *commands = disabled_repos_install(needed, "  sudo ", installer, files);
    print_result("%s\n", commands);
}

/* What the nodes need besides the packages. */
static void print_needs(Json *report)
{
    print_sdk_advice(report);
    FOR_EACH_JSON (mount, json_get(report, "mounts"))
        print_result("%sIt was built with %s, which no package installs.\n",
                     mount_index ? "" : "\n", json_get_text(mount, "path"));
}

/* `told` has the lines that an earlier build of this command has printed. */
static void print_origins(Json *report, GPtrArray *told)
{
    g_autoptr(GPtrArray) lines = strings_new();
    const char *cpu = json_get_text(report, "cpu-target");
    if (cpu)
        strings_addf(lines, "The packages need a CPU that has all instructions of %s.", cpu);
    FOR_EACH_JSON (item, json_get(report, "components")) {
        const char *name = json_get_text(item, "name");
        const char *version = json_get_text(item, "version");
        const char *limit = json_get_text(item, "redistribution");
        if (json_object_get_boolean(json_get(item, "repacked")))
            strings_addf(lines, "%s %s is a repacked binary: it was not compiled here.", name,
                         version);
        if (limit)
            strings_addf(lines, "The licence of %s %s limits who may be given its packages: %s",
                         name, version, limit);
    }
    guint before = told->len;
    strings_merge(told, lines);
    for (guint i = before; i < told->len; i++)
        print_result("%s%s\n", i == before ? "\n" : "", (const char *)list_item(told, i));
}

static void print_use(Json *report)
{
    const char *folder = json_get_text(report, "folder");
    Json *use = json_get(report, "use");
    print_result("\nInstall, on %s:\n", json_get_text(report, "distro"));
    print_install(folder, use);
    g_autoptr(GPtrArray) modules = json_get_strings(use, "hierarchy", strings_new());
    g_autofree char *route = strings_join(modules, " ");
    print_result("Load, in a new login shell:\n  module load %s\n"
                 "Or, through the module hierarchy:\n  module load %s\n"
                 "Or, without Lmod or Environment Modules:\n  . %s\n",
                 json_get_text(use, "module"), route, json_get_text(use, "script"));
}

void summary_print_result(Json *report)
{
    const char *folder = json_get_text(report, "folder");
    print_result("\nBuilt ");
    print_heading(report);
    print_result("\n%s/packages:\n", folder);
    print_packages(report);
    print_critical_path(json_get(report, "critical-path"));
    print_needs(report);
    g_autoptr(GPtrArray) told = strings_new();
    print_origins(report, told);
    print_use(report);
}

void summary_print_use(const GPtrArray *reports)
{
    g_autoptr(GPtrArray) told = strings_new();
    FOR_EACH (Json, report, reports) {
        const char *sdks = json_object_to_json_string(json_get(report, "sdks"));
        if (!strings_contain(told, sdks))
            print_needs(report);
        strings_add_once(told, sdks);
    }
    FOR_EACH (Json, report, reports)
        print_origins(report, told);
    if (reports->len) {
        print_result("\nEach result has its own packages. For the first:\n");
        print_use(list_item(reports, 0));
    }
}
