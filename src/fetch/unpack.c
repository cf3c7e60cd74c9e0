#include "fetch/unpack.h"

#include "base/error.h"
#include "base/files.h"
#include "base/input.h"
#include "base/interrupt.h"
#include "base/list.h"
#include "base/text.h"
#include "base/tree.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 16, MOST_CONTROL_BYTES = 8 << 20 };

/* A node's image with its SDKs has tens of gigabytes, in under a million files. */
static const UnpackLimits usual_limits = {.bytes = G_GINT64_CONSTANT(250000000000),
                                          .entries = 5000000};

typedef struct {
    const PackageFile *file;
    const UnpackLimits *limits;
    UnpackLimits used;
} Extraction;

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_free)

/* libarchive's disk writer reads the umask by setting it, which races between threads. */
static GMutex umask_mutex;

static gboolean fail_archive(Archive *archive, const char *what, GError **error)
{
    const char *cause = archive_error_string(archive);
    errno = archive_errno(archive);
    if (errno == ENOSPC || errno == EDQUOT)
        return fail_errno(error, "cannot unpack %s", what);
    return fail(error, ERROR_STEP, "cannot unpack %s: %s", what, cause ? cause : "it is damaged");
}

static gboolean check_limits(const Extraction *extraction, gint64 more_bytes, GError **error)
{
    const UnpackLimits *limits = extraction->limits;
    gboolean is_too_large = more_bytes > limits->bytes - extraction->used.bytes;
    if (!is_too_large && extraction->used.entries <= limits->entries)
        return TRUE;
    g_autofree char *limit = is_too_large
                                 ? text_size(limits->bytes)
                                 : g_strdup_printf("%" G_GINT64_FORMAT " files", limits->entries);
    return fail(error, ERROR_STEP,
                "cannot unpack %s: it contains more than %s\nCheck that it is the right archive. "
                "If so, unpack it yourself and give the folder.",
                extraction->file->what, limit);
}

static Archive *reader_new(void)
{
    Archive *reader = archive_read_new();
    archive_read_support_filter_all(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_format_zip(reader);
    archive_read_support_format_cpio(reader);
    archive_read_support_format_ar(reader);
    return reader;
}

/* The path from the top of the archive, with a leading slash. */
static char *inner_path(const PackageFile *file, const char *name, GError **error)
{
    if (!name || text_matches(name, "^/|(^|/)\\.\\.(/|$)"))
        return fail_null(error, ERROR_STEP, "cannot unpack %s: '%s' leads out of its folder",
                         file->what, name ? name : "");
    g_autofree char *path = path_normalize("/", name);
    if (file->merges_usr && text_matches(path, "^/(bin|sbin|lib|lib64)/"))
        return g_strconcat("/usr", path, NULL);
    return g_steal_pointer(&path);
}

/* Points the entry into `folder`; `skip` is for one that must not be written. */
static gboolean relocate(const PackageFile *file, struct archive_entry *entry, const char *folder,
                         gboolean *skip, GError **error)
{
    g_autofree char *path = inner_path(file, archive_entry_pathname(entry), error);
    if (!path)
        return FALSE;
    mode_t type = archive_entry_filetype(entry);
    const char *original = archive_entry_hardlink(entry);
    *skip = text_is(path, "/") ||
            (file->merges_usr && text_matches(path, "^/(bin|sbin|lib|lib64)$")) ||
            (!original && type != AE_IFREG && type != AE_IFDIR && type != AE_IFLNK);
    if (original) {
        g_autofree char *inner = inner_path(file, original, error);
        if (!inner)
            return FALSE;
        g_autofree char *target = path_join(folder, inner);
        archive_entry_copy_hardlink(entry, target);
    }
    g_autofree char *destination = path_join(folder, path);
    /* libarchive would reach it by changing the whole process's current folder. */
    if (strlen(destination) >= PATH_MAX)
        return fail(error, ERROR_STEP, "cannot unpack %s: the path of '%.60s...' is too long",
                    file->what, path + 1);
    archive_entry_copy_pathname(entry, destination);
    archive_entry_set_perm(entry,
                           type == AE_IFDIR || archive_entry_perm(entry) & S_IXUSR ? 0755 : 0644);
    if (file->paths && type != AE_IFDIR)
        strings_add(file->paths, path, NULL);
    return TRUE;
}

static gboolean write_entry(Archive *reader, Archive *writer, struct archive_entry *entry,
                            Extraction *extraction, GError **error)
{
    const char *what = extraction->file->what;
    g_mutex_lock(&umask_mutex);
    int status = archive_write_header(writer, entry);
    g_mutex_unlock(&umask_mutex);
    if (status != ARCHIVE_OK)
        return fail_archive(writer, what, error);
    const void *block;
    size_t size;
    la_int64_t offset;
    while ((status = archive_read_data_block(reader, &block, &size, &offset)) == ARCHIVE_OK) {
        /* A zip need not say beforehand how large a file is. */
        if (!interrupt_check(error) || !check_limits(extraction, (gint64)size, error))
            return FALSE;
        extraction->used.bytes += (gint64)size;
        if (archive_write_data_block(writer, block, size, offset) < 0)
            return fail_archive(writer, what, error);
    }
    if (status != ARCHIVE_EOF)
        return fail_archive(reader, what, error);
    return archive_write_finish_entry(writer) == ARCHIVE_OK || fail_archive(writer, what, error);
}

/* A sparse file counts by what is written: a system's lastlog may span terabytes. */
static gint64 announced_size(struct archive_entry *entry)
{
    return archive_entry_sparse_count(entry) ? 0 : archive_entry_size(entry);
}

static gboolean extract_entries(Archive *reader, Extraction *extraction, const char *folder,
                                GError **error)
{
    const PackageFile *file = extraction->file;
    if (!folder_make(folder, error))
        return FALSE;
    /* The writer refuses a link anywhere in a path, so the folder's own must have none. */
    g_autofree char *real_folder = realpath(folder, NULL);
    g_mutex_lock(&umask_mutex);
    g_autoptr(Archive) writer = archive_write_disk_new();
    g_mutex_unlock(&umask_mutex);
    archive_write_disk_set_options(writer, ARCHIVE_EXTRACT_TIME | ARCHIVE_EXTRACT_PERM |
                                               ARCHIVE_EXTRACT_SECURE_SYMLINKS |
                                               ARCHIVE_EXTRACT_SECURE_NODOTDOT);
    struct archive_entry *entry;
    int status;
    while ((status = archive_read_next_header(reader, &entry)) == ARCHIVE_OK ||
           status == ARCHIVE_WARN) {
        gboolean skip = FALSE;
        extraction->used.entries++;
        if (!interrupt_check(error) || !check_limits(extraction, announced_size(entry), error) ||
            !relocate(file, entry, real_folder, &skip, error) ||
            (!skip && !write_entry(reader, writer, entry, extraction, error)))
            return FALSE;
    }
    if (status != ARCHIVE_EOF)
        return fail_archive(reader, file->what, error);
    return archive_write_close(writer) == ARCHIVE_OK || fail_archive(writer, file->what, error);
}

/* libarchive converts names to the locale's character set, and in a batch job's "C" it drops those
 * of a zip that are not ASCII. */
static gboolean extract(Archive *reader, const PackageFile *file, const UnpackLimits *limits,
                        const char *folder, GError **error)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    gboolean is_done =
        extract_entries(reader, &(Extraction){.file = file, .limits = limits}, folder, error);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return is_done;
}

/* NULL unless one folder holds everything but what macOS puts beside it. */
static char *find_top_folder(const char *whole)
{
    g_autoptr(GPtrArray) names = folder_list(whole);
    g_autofree char *only = NULL;
    FOR_EACH (const char, name, names) {
        if (text_matches(name, "^(__MACOSX$|\\.DS_Store$|\\._)"))
            continue;
        if (only)
            return NULL;
        only = path_join(whole, name);
    }
    struct stat status;
    return only && lstat(only, &status) == 0 && S_ISDIR(status.st_mode) ? g_steal_pointer(&only)
                                                                        : NULL;
}

/* `kept` is NULL, or a regex over the top folders that stay. */
static gboolean unpack_archive(const UnpackLimits *limits, const char *kept, const char *archive,
                               const char *what, const char *folder, GError **error)
{
    g_autoptr(Archive) reader = reader_new();
    if (archive_read_open_filename(reader, archive, BLOCK_SIZE) != ARCHIVE_OK)
        return fail_archive(reader, what, error);
    g_autoptr(Scratch) whole = g_strconcat(folder, ".whole", NULL);
    if (!extract(reader, &(PackageFile){.what = what}, limits, whole, error))
        return FALSE;
    g_autofree char *top = find_top_folder(whole);
    return file_move(top && !(kept && text_matches(top, kept)) ? top : whole, folder, error);
}

gboolean unpack_source_within(const UnpackLimits *limits, const char *archive, const char *what,
                              const char *folder, GError **error)
{
    return unpack_archive(limits, NULL, archive, what, folder, error);
}

gboolean unpack_source(const char *archive, const char *what, const char *folder, GError **error)
{
    return unpack_source_within(&usual_limits, archive, what, folder, error);
}

static la_ssize_t read_member(Archive *inner, void *outer, const void **block)
{
    size_t size;
    la_int64_t offset;
    int status = archive_read_data_block(outer, block, &size, &offset);
    if (status == ARCHIVE_OK)
        return (la_ssize_t)size;
    archive_copy_error(inner, outer);
    return status == ARCHIVE_EOF ? 0 : -1;
}

static gboolean unpack_member(Archive *outer, const char *part, const PackageFile *package,
                              const char *folder, GError **error)
{
    struct archive_entry *member;
    while (archive_read_next_header(outer, &member) == ARCHIVE_OK) {
        const char *name = archive_entry_pathname(member);
        if (!name || !g_str_has_prefix(name, part))
            continue;
        g_autoptr(Archive) reader = reader_new();
        if (archive_read_open(reader, outer, NULL, read_member, NULL) != ARCHIVE_OK)
            return fail_archive(reader, package->what, error);
        return extract(reader, package, &usual_limits, folder, error);
    }
    return fail_archive(outer, package->what, error);
}

/* A zip of two archives: the package's files, and info/. */
static gboolean unpack_conda(const PackageFile *package, const char *folder, GError **error)
{
    static const char *const parts[] = {"pkg-", "info-"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autoptr(Archive) reader = reader_new();
        if (archive_read_open_filename(reader, package->archive, BLOCK_SIZE) != ARCHIVE_OK)
            return fail_archive(reader, package->what, error);
        if (!unpack_member(reader, parts[i], package, folder, error))
            return FALSE;
    }
    return TRUE;
}

gboolean unpack_prebuilt(const char *archive, const char *what, const char *folder, GError **error)
{
    if (archive_is_conda(what))
        return unpack_conda(&(PackageFile){.archive = archive, .what = what}, folder, error);
    if (text_matches(what, "\\.(deb|rpm)$"))
        return unpack_package(&(PackageFile){.archive = archive, .what = what}, folder, error);
    return unpack_archive(&usual_limits, "/(s?bin|include|lib(64|exec)?|share)$", archive, what,
                          folder, error);
}

gboolean unpack_package(const PackageFile *package, const char *folder, GError **error)
{
    g_autoptr(Archive) reader = reader_new();
    if (archive_read_open_filename(reader, package->archive, BLOCK_SIZE) != ARCHIVE_OK)
        return fail_archive(reader, package->what, error);
    /* To libarchive an RPM's header is one more filter, around a cpio archive. */
    return archive_filter_count(reader) > 1
               ? extract(reader, package, &usual_limits, folder, error)
               : unpack_member(reader, "data.tar", package, folder, error);
}

char *unpack_deb_control(const PackageFile *package, const char *work, GError **error)
{
    g_autoptr(Archive) reader = reader_new();
    if (archive_read_open_filename(reader, package->archive, BLOCK_SIZE) != ARCHIVE_OK) {
        fail_archive(reader, package->what, error);
        return NULL;
    }
    g_autoptr(Scratch) folder = scratch_new(work, error);
    if (!folder || !unpack_member(reader, "control.tar", package, folder, error))
        return NULL;
    g_autofree char *path = path_join(folder, "control");
    /* A link would have a file of this host's read, and published. */
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return fail_null(error, ERROR_STEP, "cannot unpack %s: it has no control file",
                         package->what);
    return input_read(path, MOST_CONTROL_BYTES, NULL, error);
}
