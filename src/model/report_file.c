#include "model/report_file.h"

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "model/forms.h"
#include "model/schemas.h"

static const Form form_word = {"^[A-Za-z0-9][A-Za-z0-9._+~-]*$", "letters, digits and '._+~-'"};
static const Form form_module = {"^[a-z0-9][a-z0-9.+-]*/[a-z0-9.]+$", "NAME/VERSION"};
static const Form form_format = {"^(rpm|deb)$", "rpm or deb"};

#define WORD .required = TRUE, .form = &form_word

/* clang-format off */
static const Schema sdk_schema = {SCHEMA(ReportSdk,
    FIELD(ReportSdk, "name", TEXT, name, WORD),
    FIELD(ReportSdk, "version", TEXT, version, .required = TRUE),
    FIELD(ReportSdk, "runtime", TEXT, runtime, .form = &form_prefix),
    FIELD(ReportSdk, "from", TEXT, from, .required = TRUE),
    FIELD(ReportSdk, "key", TEXT, key, .form = &form_word),
    FIELD(ReportSdk, "run-paths", STRINGS, run_paths, .form = &form_prefix),
    FIELD(ReportSdk, "is-dependency", FLAG, is_dependency))};

static const Schema component_schema = {SCHEMA(ReportComponent,
    FIELD(ReportComponent, "name", TEXT, name, WORD),
    FIELD(ReportComponent, "version", TEXT, version, WORD),
    FIELD(ReportComponent, "mpi", TEXT, mpi, .form = &form_word),
    FIELD(ReportComponent, "has-checks", FLAG, has_checks),
    FIELD(ReportComponent, "shipped-recipe", FLAG, has_shipped_recipe),
    FIELD(ReportComponent, "cpu-only", FLAG, is_cpu_only),
    FIELD(ReportComponent, "links-gpu", FLAG, links_gpu),
    FIELD(ReportComponent, "redistribution", TEXT, redistribution),
    FIELD(ReportComponent, "summary", TEXT, summary),
    FIELD(ReportComponent, "prefix", TEXT, prefix, .required = TRUE, .form = &form_prefix),
    FIELD(ReportComponent, "hierarchy", STRINGS, hierarchy, .form = &form_any_module),
    FIELD(ReportComponent, "module", TEXT, module, .required = TRUE, .form = &form_module))};

static const Schema package_schema = {SCHEMA(ReportPackage,
    FIELD(ReportPackage, "name", TEXT, name, WORD),
    FIELD(ReportPackage, "version", TEXT, version, WORD),
    FIELD(ReportPackage, "release", TEXT, release, WORD),
    FIELD(ReportPackage, "component", TEXT, component, .form = &form_word),
    FIELD(ReportPackage, "file", TEXT, file, WORD),
    FIELD(ReportPackage, "sha256", TEXT, sha256, .required = TRUE),
    FIELD(ReportPackage, "requires", STRINGS, requires),
    FIELD(ReportPackage, "libraries", STRINGS, libraries))};

static const Schema root_schema = {SCHEMA(ReportRoot,
    FIELD(ReportRoot, "gcc", TEXT, gcc),
    FIELD(ReportRoot, "glibc", TEXT, glibc),
    FIELD(ReportRoot, "key", TEXT, key, .form = &form_word))};

static const Schema use_schema = {SCHEMA(ReportUse,
    FIELD(ReportUse, "installer", TEXT, installer, .required = TRUE),
    FIELD(ReportUse, "format", TEXT, format, .required = TRUE, .form = &form_format),
    FIELD(ReportUse, "package", TEXT, package, WORD),
    FIELD(ReportUse, "module", TEXT, module, .required = TRUE, .form = &form_module),
    FIELD(ReportUse, "script", TEXT, script, .required = TRUE, .form = &form_prefix),
    FIELD(ReportUse, "disabled-repos", LIST, disabled_repos, .schema = &needed_repo_schema))};

static const Schema mount_schema = {SCHEMA(ReportMount,
    FIELD(ReportMount, "path", TEXT, path, .required = TRUE, .form = &form_prefix),
    FIELD(ReportMount, "from", TEXT, from, .required = TRUE))};

static const Schema compiler_schema = {SCHEMA(ReportCompiler,
    FIELD(ReportCompiler, "name", TEXT, name),
    FIELD(ReportCompiler, "version", TEXT, version),
    FIELD(ReportCompiler, "gfortran", TEXT, gfortran),
    FIELD(ReportCompiler, "module", TEXT, module, .form = &form_any_module))};

const Schema report_schema = {SCHEMA(Report,
    FIELD(Report, "name", TEXT, name, WORD),
    FIELD(Report, "distro", TEXT, distro, WORD),
    FIELD(Report, "arch", TEXT, arch, WORD),
    FIELD(Report, "stack", TEXT, stack, WORD),
    FIELD(Report, "part", STRINGS, named, .form = &form_word),
    FIELD(Report, "summary", TEXT, summary),
    FIELD(Report, "version", TEXT, version, WORD),
    FIELD(Report, "flavour", TEXT, flavour, WORD),
    FIELD(Report, "mpi", TEXT, mpi, .form = &form_word),
    FIELD(Report, "site", TEXT, site, .form = &form_word),
    FIELD(Report, "root", RECORD, root, .required = TRUE, .schema = &root_schema),
    FIELD(Report, "roots", LIST, roots, .schema = &root_schema),
    FIELD(Report, "compiler", RECORD, compiler, .schema = &compiler_schema),
    FIELD(Report, "mounts", LIST, mounts, .schema = &mount_schema),
    FIELD(Report, "sdks", LIST, sdks, .schema = &sdk_schema),
    FIELD(Report, "components", LIST, components, .required = TRUE, .schema = &component_schema),
    FIELD(Report, "packages", LIST, packages, .required = TRUE, .schema = &package_schema),
    FIELD(Report, "use", RECORD, use, .required = TRUE, .schema = &use_schema))};
/* clang-format on */

const Report *report_read(Arena *arena, const char *folder, GError **error)
{
    g_autofree char *path = path_join(folder, REPORT_FILE);
    if (!path_exists(path))
        return fail_null(error, ERROR_INPUT,
                         "%s is not a build's result folder: %s\nGive folders such as "
                         "out/rocky9/x86_64/mpi-rocm6-2026.12, or out/*/*/* for all.",
                         folder, path_exists(folder) ? "it has no report.json" : "it is not there");
    g_autofree char *text = file_read(path, NULL, error);
    if (!text)
        return NULL;
    g_autoptr(Json) document = json_parse(text, path, error);
    if (json_object_get_int64(json_get(document, "format")) > REPORT_FORMAT)
        return fail_null(error, ERROR_INPUT,
                         "%s was written by a newer hpcpkg\nUse the newer hpcpkg.", path);
    Report *report =
        document ? schema_from_json(arena, &report_schema, document, path, error) : NULL;
    if (report && list_find(report->packages, report->use.package)) {
        report->packages_by_name = list_by_name(arena_map(arena), report->packages);
        return report;
    }
    if (report)
        error_set(error, ERROR_INPUT, "%s is damaged: it does not list %s", path,
                  report->use.package);
    error_advise(error, "Run that build again.");
    return NULL;
}

static void add_in_order(const Report *report, const char *name, GHashTable *seen,
                         GPtrArray *packages)
{
    ReportPackage *package = g_hash_table_lookup(report->packages_by_name, name);
    if (!package || !g_hash_table_add(seen, package))
        return;
    FOR_EACH (const char, required, package->requires)
        add_in_order(report, required, seen, packages);
    g_ptr_array_add(packages, package);
}

void report_add_closure(const Report *report, const char *name, GPtrArray *packages)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (ReportPackage, package, packages)
        g_hash_table_add(seen, package);
    add_in_order(report, name, seen, packages);
}

GPtrArray *report_packages_in_order(const Report *report)
{
    GPtrArray *packages = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const ReportPackage, package, report->packages)
        add_in_order(report, package->name, seen, packages);
    return packages;
}
