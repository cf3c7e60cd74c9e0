#include "model/lock_file.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "model/forms.h"
#include "model/recipe.h"
#include "model/schemas.h"

static const Form form_root_kind = {"^(native|portable|host|path)$",
                                    "native, portable, host or path"};

static const Form form_seconds = {"^[1-9][0-9]{0,9}$", "seconds since 1970"};

/* clang-format off */
static const Schema source_schema = {SCHEMA(LockedSource,
    FIELD(LockedSource, "version", TEXT, version, .required = TRUE, .form = &form_version),
    FIELD(LockedSource, "url", TEXT, url),
    FIELD(LockedSource, "sha256", TEXT, sha256, .form = &form_sha256),
    FIELD(LockedSource, "more-archives", LIST, more_archives, .schema = &pinned_archive_schema),
    FIELD(LockedSource, "folder-hash", TEXT, folder_hash, .form = &form_sha256),
    FIELD(LockedSource, "variant", TEXT, variant, .form = &form_tag),
    FIELD(LockedSource, "follows-sdk", FLAG, follows_sdk))};

static const Schema variant_schema = {SCHEMA(LockedVariant,
    FIELD(LockedVariant, "packages", LIST, packages, .schema = &locked_package_schema))};

static const Schema sdk_schema = {SCHEMA(LockedSdk,
    FIELD(LockedSdk, "version", TEXT, version, .form = &form_version),
    FIELD(LockedSdk, "release", TEXT, release, .form = &form_sdk_release),
    FIELD(LockedSdk, "from", TEXT, from, .required = TRUE, .form = &form_name),
    FIELD(LockedSdk, "folder", TEXT, folder),
    FIELD(LockedSdk, "runtime", TEXT, runtime, .form = &form_prefix),
    FIELD(LockedSdk, "with-compiler", LIST, with_compiler, .schema = &locked_package_schema),
    FIELD(LockedSdk, "with-extras", MAP, with_extras, .schema = &variant_schema),
    FIELD(LockedSdk, "packages", LIST, packages, .schema = &locked_package_schema))};

static const Schema subset_schema = {SCHEMA(LockedSubset,
    FIELD(LockedSubset, "name", TEXT, name),
    FIELD(LockedSubset, "wanted", STRINGS, wanted, .required = TRUE),
    FIELD(LockedSubset, "packages", STRINGS, packages, .required = TRUE))};

static const Schema root_schema = {SCHEMA(LockedRoot,
    FIELD(LockedRoot, "kind", TEXT, kind, .required = TRUE, .form = &form_root_kind),
    FIELD(LockedRoot, "wanted", STRINGS, wanted),
    FIELD(LockedRoot, "subsets", LIST, subsets, .schema = &subset_schema),
    FIELD(LockedRoot, "packages", LIST, packages, .schema = &locked_package_schema))};

const Schema lock_schema = {SCHEMA(Lock,
    FIELD(Lock, "format", TEXT, format, .required = TRUE),
    FIELD(Lock, "distro", TEXT, distro, .required = TRUE, .form = &form_name),
    FIELD(Lock, "arch", TEXT, arch, .required = TRUE),
    FIELD(Lock, "stack", TEXT, stack, .required = TRUE, .form = &form_name),
    FIELD(Lock, "part", STRINGS, named, .form = &form_name),
    FIELD(Lock, "site", TEXT, site, .form = &form_name),
    FIELD(Lock, "flavour", TEXT, flavour),
    FIELD(Lock, "network", TEXT, network, .form = &form_tag),
    FIELD(Lock, "gpu-arch", TEXT, gpu_architectures),
    FIELD(Lock, "cpu-target", TEXT, cpu_target),
    FIELD(Lock, "compiler", TEXT, compiler),
    FIELD(Lock, "compiler-name", TEXT, compiler_option, .form = &form_name),
    FIELD(Lock, "mpi", TEXT, mpi, .form = &form_name),
    FIELD(Lock, "mounts", STRINGS, mounts),
    FIELD(Lock, "with", STRINGS, features, .form = &form_name),
    FIELD(Lock, "compiler-flags", PAIRS, compiler_flags, .form = &form_variable),
    FIELD(Lock, "module-env", PAIRS, module_variables, .form = &form_variable),
    FIELD(Lock, "variant", TEXT, variant, .form = &form_tag),
    FIELD(Lock, "prefix", TEXT, prefix, .required = TRUE, .form = &form_prefix),
    FIELD(Lock, "no-fortran", FLAG, omits_fortran),
    FIELD(Lock, "debuginfo", FLAG, has_debuginfo),
    FIELD(Lock, "source-date-epoch", TEXT, timestamp, .form = &form_seconds),
    FIELD(Lock, "releases", STRINGS, releases),
    FIELD(Lock, "sources", MAP, sources, .required = TRUE, .schema = &source_schema),
    FIELD(Lock, "sdks", MAP, sdks, .form = &form_name, .schema = &sdk_schema),
    FIELD(Lock, "root", RECORD, root, .required = TRUE, .schema = &root_schema))};
/* clang-format on */

static gboolean check_format(const YamlNode *document, const char *path, GError **error)
{
    const YamlNode *format = yaml_get(document, "format");
    if (!format || !format->text || !yaml_get(document, "sources"))
        return fail(error, ERROR_INPUT, "%s is no lock\nGive the lock.yaml of a result folder.",
                    path);
    return g_ascii_string_to_unsigned(format->text, 10, 1, LOCK_FORMAT, NULL, NULL) ||
           fail(error, ERROR_INPUT,
                "%s has the lock format '%s'; this hpcpkg reads 1 to %d\nUse the hpcpkg that wrote "
                "it.",
                path, format->text, LOCK_FORMAT);
}

Lock *lock_read(Arena *arena, const char *path, GError **error)
{
    const YamlNode *document = yaml_read(arena, path, error);
    Lock *lock = document && check_format(document, path, error)
                     ? schema_decode(arena, &lock_schema, document, error)
                     : NULL;
    if (!lock)
        return NULL;
    lock->path = arena_copy(arena, path);
    g_autoptr(GPtrArray) kinds = list_names(lock->sdks);
    strings_sort(kinds);
    lock->gpu = kinds->len ? arena_take(arena, strings_join(kinds, "+")) : "none";
    FOR_EACH (LockedSource, source, lock->sources)
        if (source->sha256)
            source->sha256 = arena_take(arena, sha256_normalize(source->sha256));
    return lock;
}
