#pragma once

/* Where things are inside the sandbox: the same on every host, and all under one name, which the
 * audit looks for. */
#define BUILD_TOP "/hpcpkg-build"
#define BUILD_SOURCE BUILD_TOP "/source"
#define BUILD_STAGE BUILD_TOP "/stage"
#define BUILD_WORK BUILD_TOP "/work"
#define BUILD_ROOT BUILD_TOP "/root" /* one that the host's programs install into */
#define BUILD_PATCHES BUILD_TOP "/patches"
#define BUILD_PACKAGES BUILD_TOP "/packages"
#define BUILD_SDKS BUILD_TOP "/sdk"
#define BUILD_INSTALLED_SDKS BUILD_TOP "/installed"
#define BUILD_TOOLS BUILD_TOP "/tools"
#define BUILD_WRAPPERS BUILD_TOP "/wrap"
#define BUILD_WRAPPERS_PATH BUILD_WRAPPERS "/bin" /* cc, gcc and their like */
#define BUILD_COVERED BUILD_TOP "/covered"        /* the root's programs that wrappers cover */
#define BUILD_LENT BUILD_TOP "/lent" /* the host's libraries, for the wrapper program */
#define BUILD_RESULTS BUILD_TOP "/config.site"
#define BUILD_CCACHE BUILD_TOP "/ccache"
#define BUILD_TOOLCHAIN BUILD_TOP "/toolchain"

/* Where things are on the nodes. */
#define DEFAULT_PREFIX "/opt/hpc"
#define SITE_CONFIG_TOP "/etc/hpc"
#define DEBUG_TOP "/usr/lib/debug"
#define DEBUG_SOURCE_TOP "/usr/src/debug"
#define MODULE_FOLDER "modulefiles" /* under the prefix */
/* Under a component's prefix: */
#define BUNDLED_FOLDER "bundled"
#define LINKS_FOLDER "share/hpcpkg-links"
#define LOADER_LINKS "run" /* under LINKS_FOLDER */
#define LICENSE_FOLDER "share/licenses"
#define SAMPLE_FOLDER "share/samples"
