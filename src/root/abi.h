#pragma once

#include "model/distro.h"

/* A target ABI table is a list of AbiLibraries: what the target supplies. */

/* Whether `folder` is one of those (globs) that the loader searches by itself. */
gboolean abi_is_searched(const GPtrArray *folders, const char *folder);

/* Adds the shared libraries among one package's files (absolute paths inside `root`) that lie
 * directly in one of `folders`. */
void abi_add_package(Arena *arena, GPtrArray *abi, const char *root, const GPtrArray *folders,
                     const char *package, const GPtrArray *paths);

gboolean abi_write(GPtrArray *abi, const char *path, GError **error);
GPtrArray *abi_read(Arena *arena, const char *path, GError **error);

/* The library's newest symbol version of the same series (GLIBC_2.34 for GLIBC_2.38), or NULL. */
const char *abi_newest_like(const AbiLibrary *library, const char *version);
gboolean abi_supplies(const AbiLibrary *library, const char *version);
