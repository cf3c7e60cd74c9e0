#pragma once

#include "root/sandbox.h"

/* In a folder of lent libraries. The Makefile gives the wrapper program this name too. */
#define LENT_LOADER "loader"

/* Mounts the loader and the libraries of one of this host's programs in `folder`, so that it runs
 * in a root with another glibc. FALSE if it needs none, or lacks one. A process lists them once for
 * each folder. */
gboolean lend_libraries(const char *program, const char *folder, Sandbox *sandbox);
