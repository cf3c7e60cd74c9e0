#pragma once

/* What hpcpkg and the wrapper program agree on. A compiler in the sandbox is a script whose first
 * line names that program. The rest of the script is a key file. */

#include "model/paths.h"

#define WRAPPER_PROGRAM BUILD_WRAPPERS "/wrapper"

#define SCRIPT_GROUP "compiler"
#define SCRIPT_PROGRAM "program"
#define SCRIPT_FIRST_FLAGS "first"
#define SCRIPT_LAST_FLAGS "last"
#define SCRIPT_USES_CCACHE "ccache"
/* For a cover, which is mounted over one of the root's GCC programs: */
#define SCRIPT_IS_COVER "cover"
#define SCRIPT_WRAPPER "wrapper" /* of the chosen compiler, if the build has one */
#define SCRIPT_PRECOMPILES "precompile"

/* If it is set, a cover runs the program that it covers. */
#define DIRECT_VARIABLE "HPCPKG_DIRECT_COMPILERS"
/* Each of these turns a shortcut on. */
#define CCACHE_VARIABLE "HPCPKG_CCACHE"           /* its command, between spaces */
#define FLAVOUR_VARIABLE "HPCPKG_FLAVOUR"         /* the folder that FLAVOUR_LINK leads to */
#define PRECOMPILED_VARIABLE "HPCPKG_PRECOMPILED" /* a folder for precompiled headers */

#define FLAVOUR_LINK BUILD_TOOLS "/flavour"

/* Flags for the CPU of the host that compiles. */
#define HOST_CPU_FLAGS "-m*=native", "-m*=native+*", "-x[Hh]ost"
