#pragma once

#include "model/distro.h"

/* The file that describes a distro's own compiler. */
#define SYSTEM_COMPILER "gcc"
/* For `fc`: the compiler has no Fortran, and does not take the distro's either. */
#define NO_FORTRAN "none"

/* How a portable root stands in for a distro's compiler. {{version}} is filled in. */
typedef struct {
    const char *where;
    const char *default_version; /* where the distro's is not known */
    const char *gcc;             /* the version of the root's GCC, unless that is the usual one */
    GPtrArray *packages;         /* Pairs: a need, and what it also takes from conda-forge */
    GPtrArray *replacements;     /* Pairs: a need, and what it takes in place of the usual */
    GPtrArray *cc;               /* the command that the compiler's `cc` runs; and so on */
    GPtrArray *cxx;
    GPtrArray *fc;
} PortableCompiler;

/* What Spack and EasyBuild call a compiler. Each may be NULL. */
typedef struct {
    const char *spack;         /* see spack_spec.h */
    const char *spack_fortran; /* adds to it, if the compiler's own Fortran is used */
    GPtrArray *easybuild;
} OtherNames;

typedef struct {
    const char *name; /* gcc, clang, aocc; in a site, NULL when it names none */
    const char *where;
    const char *version; /* NULL if a package tells it */
    const char *release; /* the start of its version, if that is known before the solve */
    const char *cc;
    const char *cxx;
    const char *fc;      /* in a plan, NULL if it has none */
    GPtrArray *packages; /* a site's compiler: the distro's packages that hold it */
    const char *module;  /* which supplies it on the nodes */
    gboolean is_system;  /* the distro's own GCC, which the needs cc, cxx and fortran install */
    gboolean has_system_fortran; /* `fc` is that GCC's */
    const char *option; /* the one spelling for --compiler that is recorded; NULL for the default */
    OtherNames other_names; /* as a site gives them */
    /* From a file in deps/compilers: */
    GPtrArray *needs;                 /* Pairs: a need, and the packages that it installs as well */
    GPtrArray *build_packages;        /* for build roots alone */
    const char *repo;                 /* the name of a repository that a site must add for it */
    const PortableCompiler *portable; /* NULL if no portable root has it */
} Compiler;

/* A compiler as the distros of one platform have it. Its texts may name {{version}}. */
typedef struct {
    const char *name; /* a glob over Distro.platform */
    const char *default_version;
    GPtrArray *versions; /* none if the distro has one version, which its updates may replace */
    Compiler compiler;
} CompilerPlatform;

typedef struct {
    const char *name;
    const char *where;
    const char *summary;
    Compiler system; /* in SYSTEM_COMPILER's file */
    GPtrArray *platforms;
    PortableCompiler portable;
    OtherNames other_names;
} CompilerFile;

/* What people type: gcc, gcc13, gcc-13 or gcc@13. */
typedef struct {
    const char *name;
    const char *version; /* may be NULL */
} CompilerSpelling;

extern const Form form_compiler_name;
extern const Form form_fortran_compiler;
extern const Form form_package;
extern const Schema other_names_schema;

CompilerSpelling compiler_spelling(Arena *arena, const char *text);
/* "gcc13", for gcc and 13.2. `version` may be NULL. */
const char *compiler_word(Arena *arena, const char *name, const char *version);
/* The same for a Compiler, as far as its version is known before the solve. */
const char *compiler_word_of(Arena *arena, const Compiler *compiler);

const CompilerFile *compiler_file_load(const Catalog *catalog, const char *name, GError **error);
/* NULL if the file has nothing for that distro. */
const CompilerPlatform *compiler_file_platform(const CompilerFile *file, const Distro *distro);
/* NULL if the platform has no `versions`. */
const char *compiler_default_version(const CompilerPlatform *platform);
/* `version` is one of the platform's, or NULL if that has none. */
Compiler *compiler_from_platform(Arena *arena, const CompilerFile *file,
                                 const CompilerPlatform *platform, const char *version,
                                 GError **error);
/* The words for --compiler that the file gives this distro, such as gcc11 and gcc12. */
GPtrArray *compiler_file_words(Arena *arena, const CompilerFile *file, const Distro *distro);
static inline gboolean compiler_is_sites(const Compiler *compiler)
{
    return !compiler->is_system && !compiler->needs;
}
/* The package whose version is the compiler's; may be NULL. */
const char *compiler_main_package(const Compiler *compiler);
