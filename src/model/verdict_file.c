#include "model/verdict_file.h"

#include "base/error.h"
#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "cache/cache.h"

#include <errno.h>

void verdict_add_packages(Json *verdict, const Report *report)
{
    Json *sums = json_add_object(verdict, "packages");
    FOR_EACH (const ReportPackage, package, report->packages)
        json_set(sums, package->file, package->sha256);
}

static Json *read_verdict(const char *folder)
{
    g_autofree char *path = path_join(folder, VERIFY_FOLDER, VERDICT_FILE);
    g_autofree char *text = file_read(path, NULL, NULL);
    return text ? json_parse(text, path, NULL) : NULL;
}

char *verdict_home(const char *folder, const char *cache)
{
    if (access(folder, W_OK) == 0)
        return g_strdup(folder);
    g_autofree char *absolute = path_absolute(folder);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, absolute, -1);
    return cache_path(cache, "verdicts", key);
}

Json *verdict_read_failure(const char *folder)
{
    g_autoptr(Json) verdict = read_verdict(folder);
    return text_is(json_get_text(verdict, "verdict"), "failed") ? g_steal_pointer(&verdict) : NULL;
}

void verdict_add_files(const char *folder, const char *start, GPtrArray *names)
{
    g_autoptr(Json) verdict = read_verdict(folder);
    strings_addf(names, "%s" VERDICT_FILE, start);
    strings_addf(names, "%s" JUNIT_FILE, start);
    FOR_EACH_JSON (check, json_get(verdict, "checks"))
        if (json_get_text(check, "log"))
            strings_addf(names, "%s%s", start, json_get_text(check, "log"));
}

gboolean verdict_check_format(const char *folder, GError **error)
{
    g_autoptr(Json) verdict = read_verdict(folder);
    g_autofree char *path = path_join(folder, VERIFY_FOLDER, VERDICT_FILE);
    if (!verdict && (access(path, F_OK) == 0 || errno == EACCES))
        return fail(
            error, ERROR_INPUT,
            "%s is damaged or cannot be read\nIt might be a failure. If it is not, remove it.",
            path);
    return json_object_get_int64(json_get(verdict, "format")) <= VERDICT_FORMAT ||
           fail(error, ERROR_INPUT,
                "%s/" VERIFY_FOLDER "/" VERDICT_FILE
                " was written by a newer hpcpkg\nUse the newer hpcpkg.",
                folder);
}

VerdictStatus verdict_status(const char *folder, const Report *report, char **level)
{
    g_autoptr(Json) verdict = read_verdict(folder);
    FOR_EACH (const ReportPackage, package, report->packages)
        if (!text_is(json_get_text(json_get(verdict, "packages"), package->file), package->sha256))
            return VERDICT_STATUS_UNVERIFIED;
    if (level)
        *level = g_strdup(json_get_text(verdict, "level"));
    return text_is(json_get_text(verdict, "verdict"), "passed") ? VERDICT_STATUS_PASSED
                                                                : VERDICT_STATUS_FAILED;
}
