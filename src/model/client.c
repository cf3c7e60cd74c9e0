#include "model/client.h"

#include "base/error.h"
#include "base/list.h"
#include "base/schema.h"
#include "base/text.h"
#include "model/forms.h"
#include "model/schemas.h"

#include <string.h>

typedef struct {
    GPtrArray *clients;
} ClientsFile;

/* clang-format off */
static const Schema client_schema = {SCHEMA(Client,
    FIELD(Client, NULL, WHERE, where),
    FIELD(Client, "default-for", TEXT, default_for),
    FIELD(Client, "file", TEXT, file, .required = TRUE, .form = &form_name),
    FIELD(Client, "set-up", STRINGS, set_up, .required = TRUE),
    FIELD(Client, "install", TEXT, install, .required = TRUE),
    FIELD(Client, "roll-back", TEXT, roll_back, .required = TRUE),
    FIELD(Client, "files-option", TEXT, files_option, .form = &form_line))};

const Schema clients_schema = {SCHEMA(ClientsFile,
    FIELD(ClientsFile, "clients", MAP, clients, .required = TRUE, .schema = &client_schema))};
/* clang-format on */

static const Client *find_default(const GPtrArray *clients, const char *format)
{
    FOR_EACH (const Client, client, clients)
        if (text_is(client->default_for, format))
            return client;
    return NULL;
}

GPtrArray *clients_load(const Catalog *catalog, GError **error)
{
    const char *path = catalog_find(catalog, DATA_COMMON, "clients", error);
    const ClientsFile *file =
        path ? schema_read(catalog->arena, &clients_schema, path, error) : NULL;
    if (file && !(find_default(file->clients, "rpm") && find_default(file->clients, "deb")))
        return fail_null(error, ERROR_INPUT,
                         "%s lacks a default client\nGive one 'default-for: rpm', and one "
                         "'default-for: deb'.",
                         path);
    return file ? file->clients : NULL;
}

const Client *client_for(const GPtrArray *clients, const char *installer, const char *format)
{
    g_autofree char *name = g_strndup(installer, strcspn(installer, " "));
    const Client *client = list_find(clients, name);
    return client ? client : find_default(clients, text_is(format, "deb") ? "deb" : "rpm");
}
