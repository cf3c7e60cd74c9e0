#pragma once

#include "settings/invocation.h"

/* Prints hpcpkg(1) if `name` is NULL, and hpcpkg-formats(5) if it is "formats". `commands` ends
 * with a command that has no name. */
gboolean man_page_print(const Command *commands, const char *name, GError **error);
