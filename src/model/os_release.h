#pragma once

#include <glib.h>

/* The variables of an os-release file, ID always among them. `path` NULL is this host's. */
GHashTable *os_release_read(const char *path, GError **error);
