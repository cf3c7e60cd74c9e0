#pragma once

#include <glib.h>

/* The signed text of a clear-signed file, if one of the keys (paths of key files) signed it.
 * `scratch` is an empty folder; `what` names the file in errors. The user's keyring plays no
 * part. */
char *signature_open(const char *path, const GPtrArray *keys, const char *scratch, const char *what,
                     GError **error);
