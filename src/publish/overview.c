#include "publish/overview.h"

#include "base/files.h"
#include "base/list.h"
#include "base/template.h"
#include "base/text.h"
#include "model/client.h"
#include "model/report_file.h"
#include "publish/roll_back.h"

#include <string.h>

typedef struct {
    const Publication *publication;
    const GPtrArray *clients;
    GHashTable *superseded;
} Describer;

static void set_time(Json *item, const char *key, gint64 seconds)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds);
    g_autofree char *text = time ? g_date_time_format(time, "%Y-%m-%d %H:%M UTC") : NULL;
    json_set(item, key, text ? text : "");
}

static void set_size(Json *item, gint64 size)
{
    g_autofree char *text = text_size(size);
    json_set_number(item, "size", size);
    json_set(item, "size-text", text);
}

static gint64 size_of(const Ledger *ledger, const PublishedBuild *build)
{
    gint64 size = 0;
    FOR_EACH (const char, path, build->packages)
        size += ledger_package(ledger, path)->file.size;
    return size;
}

/* With the DisabledRepos that are `needed` switched on. */
static gboolean set_command(Json *item, const char *key, const Client *client, const char *template,
                            const GPtrArray *needed, Json *values, GError **error)
{
    g_autofree char *options = disabled_repos_options(needed);
    json_set(values, "options", options);
    g_autofree char *last = template_render(template, values, escape_none, client->where, error);
    g_autofree char *text = last ? disabled_repos_before(needed, "sudo ", last) : NULL;
    json_set(item, key, text);
    return text != NULL;
}

static gboolean set_install(Json *item, const Client *client, const PublishedBuild *build,
                            gboolean is_runtime, GError **error)
{
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    FOR_EACH (DisabledRepo, repo, build->disabled_repos)
        if (!is_runtime || repo->is_for_runtime)
            g_ptr_array_add(needed, repo);
    g_autofree char *package = g_strconcat(build->package, is_runtime ? "-runtime" : "", NULL);
    g_autoptr(Json) values = json_object_new_object();
    json_set(values, "package", package);
    return set_command(item, is_runtime ? "install-runtime" : "install", client, client->install,
                       needed, values, error);
}

static Json *describe_package(Json *list, const PublishedPackage *package)
{
    g_autofree char *version = g_strjoin("-", package->version, package->release, NULL);
    Json *entry = json_append_object(list);
    json_set(entry, "name", package->name);
    json_set(entry, "version", version);
    return entry;
}

/* The newest release gets no command. */
static gboolean set_roll_back(const Describer *describer, const PublishedBuild *build, Json *item,
                              GError **error)
{
    const Ledger *ledger = describer->publication->ledger;
    g_autofree char *runtime = g_strconcat(build->package, "-runtime", NULL);
    g_autoptr(GPtrArray) packages = roll_back_packages(ledger, describer->superseded, build);
    g_autoptr(Json) values = json_object_new_object();
    Json *list = json_add_array(values, "packages");
    FOR_EACH (const PublishedPackage, package, packages) {
        Json *entry = describe_package(list, package);
        if (text_is(package->name, runtime))
            json_object_object_add(values, "runtime", json_object_get(entry));
    }
    const Client *client = client_for(describer->clients, build->installer, build->format);
    return !json_get(values, "runtime") || set_command(item, "roll-back", client, client->roll_back,
                                                       build->disabled_repos, values, error);
}

static gboolean describe_release(const Describer *describer, const PublishedBuild *build,
                                 Json *item, GError **error)
{
    g_autofree char *id = build_id(build);
    json_set(item, "id", id);
    json_set(item, "release", build->release);
    set_time(item, "published", build->time);
    FOR_EACH (const StoredFile, record, build->records)
        if (!g_str_has_suffix(record->path, CONTENTS_FILE))
            json_set(item, g_str_has_suffix(record->path, SBOM_FILE) ? "sbom" : "lock",
                     record->path);
    Json *packages = json_add_array(item, "packages");
    FOR_EACH (const char, path, build->packages) {
        const PublishedPackage *package = ledger_package(describer->publication->ledger, path);
        Json *entry = describe_package(packages, package);
        json_set(entry, "file", path);
        set_size(entry, package->file.size);
    }
    set_size(item, size_of(describer->publication->ledger, build));
    return set_roll_back(describer, build, item, error);
}

static gboolean describe_line(const Describer *describer, const PublishedBuild *build, Json *item,
                              GError **error)
{
    json_set(item, "name", build->name);
    json_set(item, "distro", build->distro);
    json_set(item, "arch", build->arch);
    json_set(item, "stack", build->stack);
    json_set(item, "flavour", build->flavour);
    json_set(item, "version", build->version);
    json_set(item, "mpi", build->mpi);
    json_set(item, "summary", build->summary ? build->summary : "");
    json_set(item, "package", build->package);
    json_set(item, "module", build->module);
    json_set(item, "script", build->script);
    Json *modules = json_add_array(item, "modules");
    FOR_EACH (const PublishedModule, module, build->modules) {
        Json *entry = json_append_object(modules);
        json_set(entry, "module", module->module);
        json_set(entry, "summary", module->summary ? module->summary : "");
    }
    set_size(item, size_of(describer->publication->ledger, build));
    json_add_array(item, "releases");
    const Client *client = client_for(describer->clients, build->installer, build->format);
    return set_install(item, client, build, FALSE, error) &&
           set_install(item, client, build, TRUE, error);
}

/* rpm does not decode a file:// URL, so it gets the path. */
static char *locate_key(const char *top)
{
    g_autofree char *url = url_join(top, KEY_FILE);
    g_autofree char *path = g_filename_from_uri(url, NULL, NULL);
    return text_shell_word(path ? path : url);
}

static gboolean describe_distro(const Describer *describer, const char *name, const Client *client,
                                Json *item, GError **error)
{
    const Publication *publication = describer->publication;
    const char *url = publication_url(publication);
    g_autofree char *file = path_join(name, client->file);
    g_autofree char *file_url = url_join(url, file);
    g_autofree char *key_url = publication->ledger->key ? locate_key(url) : NULL;
    g_autoptr(Json) values = json_object_new_object();
    json_set(values, "file-url", file_url);
    json_set(values, "key-url", key_url);
    g_autoptr(GPtrArray) commands = strings_new();
    if (!template_render_each(client->set_up, values, client->where, commands, error))
        return FALSE;
    json_set(item, "name", name);
    json_set(item, "client-file", file);
    Json *set_up = json_add_array(item, "set-up");
    FOR_EACH (const char, command, commands)
        if (*command)
            json_object_array_add(set_up, json_object_new_string(command));
    json_add_array(item, "builds");
    return TRUE;
}

static gboolean describe_builds(const Describer *describer, Json *distros, GError **error)
{
    const PublishedBuild *previous = NULL;
    Json *distro = NULL;
    Json *line = NULL;
    FOR_EACH (const PublishedBuild, build, describer->publication->ledger->builds) {
        const Client *client = client_for(describer->clients, build->installer, build->format);
        gboolean is_newest = !build_is_same_line(build, previous);
        if ((!previous || !text_is(previous->distro, build->distro)) &&
            !describe_distro(describer, build->distro, client, distro = json_append_object(distros),
                             error))
            return FALSE;
        previous = build;
        if (is_newest &&
            !describe_line(describer, build, line = json_append_object(json_get(distro, "builds")),
                           error))
            return FALSE;
        if (!describe_release(describer, build, json_append_object(json_get(line, "releases")),
                              error))
            return FALSE;
    }
    return TRUE;
}

Json *overview_describe(const Publication *publication, GError **error)
{
    const Describer describer = {
        publication, clients_load(publication->options->catalog, error),
        roll_back_find_superseded(publication->arena, publication->ledger)};
    g_autoptr(Json) overview = json_object_new_object();
    json_set(overview, "base-url", publication_url(publication));
    json_set(overview, "key", publication->ledger->key);
    set_time(overview, "changed", publication->ledger->time);
    return describer.clients &&
                   describe_builds(&describer, json_add_array(overview, "distros"), error)
               ? g_steal_pointer(&overview)
               : NULL;
}
