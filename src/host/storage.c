/* Whether the cache and the results can be kept where they are meant to go. */

#include "base/error.h"
#include "base/list.h"
#include "base/tree.h"
#include "cache/cache.h"
#include "host/checks.h"
#include "model/paths.h"
#include "root/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>

#define OTHER_CACHE "Choose another folder with --cache."
#define LOCAL_CACHE "Choose a folder on a local disk with --cache."
#define OTHER_OUT "Choose another folder with --out."
#define MEGABYTE G_GUINT64_CONSTANT(1000000)

typedef struct {
    guint64 bytes;
    guint64 files;
} Room;

/* For UCX and Open MPI with ROCm; docs/installing.md has the measurements. */
static const Room native_cache = {2000 * MEGABYTE, 60000};
static const Room portable_cache = {4000 * MEGABYTE, 80000};
static const Room results = {100 * MEGABYTE, 100};

#define SHARED "builds are slow there, and its locks must hold between hosts"
#define FOREIGN "it cannot hold a Linux system's files"
#define MEMORY "it takes memory from the compilers, and is lost at a restart"

static const struct {
    guint32 magic;
    Verdict verdict;
    const char *name;
    const char *drawback;
} file_systems[] = {
    {0x6969, VERDICT_WARNING, "NFS", SHARED},
    {0x0bd00bd0, VERDICT_WARNING, "Lustre", SHARED},
    {0x47504653, VERDICT_WARNING, "GPFS", SHARED},
    {0x19830326, VERDICT_WARNING, "BeeGFS", SHARED},
    {0xaad7aaea, VERDICT_WARNING, "PanFS", SHARED},
    {0x00c36400, VERDICT_WARNING, "CephFS", SHARED},
    {0x5346414f, VERDICT_WARNING, "AFS", SHARED},
    {0x01021997, VERDICT_WARNING, "9p", SHARED},
    {0xff534d42, VERDICT_WARNING, "CIFS", SHARED},
    {0xfe534d42, VERDICT_WARNING, "SMB", SHARED},
    {0x65735546, VERDICT_WARNING, "FUSE", "it may be slow, or closed to a sandbox"},
    {0x01021994, VERDICT_WARNING, "tmpfs", MEMORY},
    {0x858458f6, VERDICT_WARNING, "ramfs", MEMORY},
    {0x4d44, VERDICT_PROBLEM, "vfat", FOREIGN},
    {0x2011bab0, VERDICT_PROBLEM, "exFAT", FOREIGN},
    {0x5346544e, VERDICT_PROBLEM, "NTFS", FOREIGN},
};

static gboolean is_mounted(const char *folder, unsigned long flag)
{
    struct statvfs status;
    return statvfs(folder, &status) == 0 && (status.f_flag & flag);
}

static gboolean check_writable(const Checks *checks, const char *name, const char *folder,
                               const char *remedy)
{
    g_autofree char *nearest = path_nearest_existing(folder);
    int cause = !path_is_folder(nearest) ? ENOTDIR : access(nearest, W_OK | X_OK) != 0 ? errno : 0;
    if (cause)
        checks_add(checks, name, VERDICT_PROBLEM, remedy, "cannot write in %s: %s", nearest,
                   g_strerror(cause));
    else
        checks_add(checks, name, VERDICT_OK, NULL, "%s can be written", folder);
    return cause == 0;
}

static void check_type(const Checks *checks, const char *folder)
{
    struct statfs status;
    guint32 magic = statfs(folder, &status) == 0 ? (guint32)status.f_type : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(file_systems); i++) {
        if (magic != file_systems[i].magic)
            continue;
        checks_add(checks, "cache type", file_systems[i].verdict, LOCAL_CACHE, "%s is on %s: %s",
                   folder, file_systems[i].name, file_systems[i].drawback);
        return;
    }
    checks_add(checks, "cache type", VERDICT_OK, NULL, "its file system has no known problems");
}

static gboolean has_mode(const char *path, mode_t mode)
{
    struct stat status;
    return chmod(path, mode) == 0 && stat(path, &status) == 0 &&
           (status.st_mode & S_IRWXU) == (mode & S_IRWXU);
}

/* A second descriptor must be refused: some file systems grant every lock. */
static gboolean has_locks(const char *path)
{
    struct flock whole_file = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    g_auto(Fd) first = open(path, O_RDWR | O_CLOEXEC);
    g_auto(Fd) second = open(path, O_RDWR | O_CLOEXEC);
    return first >= 0 && second >= 0 && fcntl(first, F_OFD_SETLK, &whole_file) == 0 &&
           fcntl(second, F_OFD_SETLK, &whole_file) != 0;
}

static void check_features(const Checks *checks, const char *folder)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Scratch) scratch = scratch_new(folder, &cause);
    g_autofree char *file = scratch ? path_join(scratch, "file") : NULL;
    if (!file || !file_write(file, "text", &cause)) {
        checks_add(checks, "cache features", VERDICT_PROBLEM, OTHER_CACHE, "%s", cause->message);
        return;
    }
    g_autofree char *upper = path_join(scratch, "FILE");
    g_autofree char *link = path_join(scratch, "link");
    g_autoptr(GPtrArray) lacking = strings_new();
    if (!has_locks(file))
        strings_add(lacking, "locks", NULL);
    if (symlink("file", link) != 0)
        strings_add(lacking, "symbolic links", NULL);
    if (path_exists(upper))
        strings_add(lacking, "case-sensitive names", NULL);
    if (!has_mode(file, 0755) || !has_mode(file, 0644))
        strings_add(lacking, "exec bits", NULL);
    g_autofree char *names = strings_join(lacking, ", ");
    if (lacking->len)
        checks_add(checks, "cache features", VERDICT_PROBLEM, LOCAL_CACHE,
                   "the file system of %s lacks %s", folder, names);
    else
        checks_add(checks, "cache features", VERDICT_OK, NULL,
                   "locks, symbolic links, case-sensitive names, exec bits");
}

static gboolean try_program_in(const char *folder, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(folder, error);
    g_autofree char *program = scratch ? path_join(scratch, "true") : NULL;
    if (!program || !file_copy("/bin/true", program, error))
        return FALSE;
    g_autoptr(Sandbox) sandbox = sandbox_new(SANDBOX_HOST_TOOLS, "/");
    sandbox_mount(sandbox, scratch, BUILD_WORK, MOUNT_WRITABLE);
    g_autoptr(GPtrArray) argv = strings_new();
    strings_add(argv, BUILD_WORK "/true", NULL);
    return sandbox_run(sandbox, &(Process){.argv = argv}, error);
}

/* nodev does not matter: no root holds a device, and bubblewrap binds the host's. */
static void check_exec(const Checks *checks, const char *folder, gboolean can_try)
{
    g_autoptr(GError) cause = NULL;
    if (is_mounted(folder, ST_NOEXEC)) {
        checks_add(checks, "cache exec", VERDICT_PROBLEM, OTHER_CACHE,
                   "programs cannot run from %s: it is mounted noexec", folder);
    } else if (can_try && !try_program_in(folder, &cause)) {
        g_prefix_error(&cause, "programs cannot run from %s in a sandbox: ", folder);
        error_advise(&cause, OTHER_CACHE);
        checks_add_error(checks, "cache exec", VERDICT_PROBLEM, cause);
    } else {
        checks_add(checks, "cache exec", VERDICT_OK, NULL, "%s",
                   can_try ? "programs run from it in a sandbox" : "it is not mounted noexec");
    }
}

void check_cache_folder(const Checks *checks, const char *cache, gboolean has_sandbox)
{
    g_autofree char *nearest = path_nearest_existing(cache);
    gboolean is_writable = check_writable(checks, "cache", cache, OTHER_CACHE);
    check_type(checks, nearest);
    if (is_writable)
        check_features(checks, nearest);
    else
        checks_add(checks, "cache features", VERDICT_WARNING, NULL, "not tried");
    check_exec(checks, nearest, has_sandbox && is_writable);
}

static Verdict judge(guint64 available, guint64 needed, gboolean is_partly_there)
{
    if (available >= needed)
        return VERDICT_OK;
    return is_partly_there && available >= needed / 2 ? VERDICT_WARNING : VERDICT_PROBLEM;
}

static void check_space(const Checks *checks, const char *name, const char *folder, Room needed,
                        gboolean is_partly_there, const char *other)
{
    g_autofree char *nearest = path_nearest_existing(folder);
    g_autofree char *remedy = g_strconcat("Make room there. ", other, NULL);
    const char *for_space = arena_printf(checks->arena, "%s space", name);
    const char *for_inodes = arena_printf(checks->arena, "%s inodes", name);
    struct statvfs status;
    if (statvfs(nearest, &status) != 0)
        status = (struct statvfs){0};
    guint64 bytes = (guint64)status.f_bavail * status.f_frsize;
    g_autofree char *available = g_format_size(bytes);
    g_autofree char *wanted = g_format_size(needed.bytes);
    /* A file system with no fixed size, or no fixed number of inodes, reports a total of 0. */
    if (status.f_blocks == 0)
        checks_add(checks, for_space, VERDICT_OK, NULL, "no limit is reported");
    else
        checks_add(checks, for_space, judge(bytes, needed.bytes, is_partly_there), remedy,
                   "%s free; UCX and Open MPI take about %s", available, wanted);
    if (status.f_files == 0)
        checks_add(checks, for_inodes, VERDICT_OK, NULL, "no limit is reported");
    else
        checks_add(checks, for_inodes, judge(status.f_favail, needed.files, is_partly_there),
                   remedy,
                   "%" G_GUINT64_FORMAT " free; UCX and Open MPI take about %" G_GUINT64_FORMAT,
                   (guint64)status.f_favail, needed.files);
}

void check_cache_space(const Checks *checks, const char *cache, const GPtrArray *plans)
{
    Room needed = native_cache;
    FOR_EACH (const Plan, plan, plans)
        if (plan->target->root_kind == ROOT_PORTABLE)
            needed = portable_cache;
    g_autofree char *roots = cache_folder(cache, "roots");
    g_autoptr(GPtrArray) made = folder_list(roots);
    check_space(checks, "cache", cache, needed, made->len > 0, OTHER_CACHE);
}

void check_out_folder(const Checks *checks, const char *out)
{
    check_writable(checks, "out", out, OTHER_OUT);
    check_space(checks, "out", out, results, FALSE, OTHER_OUT);
}
