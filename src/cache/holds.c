#include "cache/holds.h"

#include "base/error.h"
#include "base/interrupt.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum { RETRY_MICROSECONDS = 10000, MOST_SINGLE_HOLDS = 1000 };

static char *file_of(const char *home, const char *kind)
{
    return g_strconcat(home, "/" HOLDS_FOLDER "/", kind, HOLDS_SUFFIX, NULL);
}

/* Every hpcpkg must choose the same byte, and old NFS servers take only 31 bits. Two names that
 * share one are only kept longer. */
static struct flock range_of(const char *name, short type)
{
    if (!name)
        return (struct flock){.l_type = type, .l_whence = SEEK_SET};
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    sum[7] = '\0';
    return (struct flock){
        .l_type = type, .l_whence = SEEK_SET, .l_start = strtol(sum, NULL, 16), .l_len = 1};
}

char *hold_owner(const char *home, const char *kind)
{
    g_autofree char *folder = path_join(home, kind);
    g_autofree char *real = path_in_root("/", folder);
    g_autofree char *other = real ? text_capture(real, "\\A(.*/v[0-9]+)/[^/]+\\z") : NULL;
    g_autofree char *locks = other ? path_join(other, HOLDS_FOLDER) : NULL;
    return g_strdup(locks && path_is_folder(locks) ? other : home);
}

/* A cache has copies of private sources, in the modes that a build expects. So only those who were
 * given the right to write to it may look into it. */
static void keep_private(const char *home)
{
    struct stat status;
    if (!folder_make(home, NULL) || stat(home, &status) != 0)
        return;
    mode_t mode = status.st_mode & ALLPERMS;
    mode_t denied = (mode & S_IWGRP ? 0 : S_IRWXG) | (mode & S_IWOTH ? 0 : S_IRWXO);
    if (mode & denied)
        chmod(home, mode & ~denied);
}

/* Everything in a cache is held before it is written. Reading is enough for a read lock. */
static int open_for_holding(const char *home, const char *kind)
{
    g_autofree char *owner = hold_owner(home, kind);
    g_autofree char *path = file_of(owner, kind);
    keep_private(home);
    keep_private(owner);
    folder_make_parent(path, NULL);
    return open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0664);
}

/* This process's holds of one kind. */
typedef struct {
    int fd;
    GHashTable *names;
} Holds;

static GMutex holds_mutex;

static Holds *holds_for(const char *home, const char *kind)
{
    static GHashTable *by_folder;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&holds_mutex);
    if (!by_folder)
        by_folder = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *folder = path_join(home, kind);
    Holds *holds = g_hash_table_lookup(by_folder, folder);
    if (!holds) {
        holds = g_new(Holds, 1);
        *holds = (Holds){open_for_holding(home, kind), g_hash_table_new(g_str_hash, g_str_equal)};
        g_hash_table_insert(by_folder, g_steal_pointer(&folder), holds);
    }
    return holds;
}

/* The kernel walks all of a file's locks for each new one. So past some number, one lock on the
 * whole kind takes their place. */
static gboolean are_many(const Holds *holds, const char *name)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&holds_mutex);
    if (name && g_hash_table_size(holds->names) <= MOST_SINGLE_HOLDS &&
        !g_hash_table_contains(holds->names, name))
        g_hash_table_add(holds->names, g_strdup(name));
    return g_hash_table_size(holds->names) > MOST_SINGLE_HOLDS;
}

static gboolean is_conflict(int number)
{
    return number == EAGAIN || number == EACCES;
}

void hold_take(const char *home, const char *kind, const char *name)
{
    const Holds *holds = holds_for(home, kind);
    int fd = holds->fd;
    struct flock range = range_of(are_many(holds, name) ? NULL : name, F_RDLCK);
    /* A clean is in the way only for the time of one rename. */
    while (fd >= 0 && fcntl(fd, F_OFD_SETLK, &range) != 0 && is_conflict(errno) &&
           interrupt_check(NULL))
        g_usleep(RETRY_MICROSECONDS);
    /* Opening a folder makes an NFS client forget the names that another has since removed. */
    g_autofree char *folder = path_join(home, kind);
    g_auto(Fd) opened G_GNUC_UNUSED = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* A descriptor's own locks are never in its way. */
gboolean hold_is_shared(const char *home, const char *kind, const char *name)
{
    struct flock range = range_of(name, F_WRLCK);
    return fcntl(holds_for(home, kind)->fd, F_OFD_GETLK, &range) != 0 || range.l_type != F_UNLCK;
}

static GArray *ranges_covering(const char *name)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(struct flock));
    g_autofree char *stem = g_strdup(name);
    for (gboolean has_more = TRUE; has_more;) {
        struct flock range = range_of(stem, F_WRLCK);
        g_array_append_val(ranges, range);
        char *dot = stem ? strrchr(stem, '.') : NULL;
        has_more = dot && dot != stem;
        if (has_more)
            *dot = '\0';
    }
    return ranges;
}

gboolean hold_exists(const char *home, const char *kind, const char *name)
{
    g_autofree char *path = file_of(home, kind);
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    g_autoptr(GArray) ranges = ranges_covering(name);
    for (guint i = 0; fd >= 0 && i < ranges->len; i++) {
        struct flock *range = &g_array_index(ranges, struct flock, i);
        if (fcntl(fd, F_OFD_GETLK, range) == 0 && range->l_type != F_UNLCK)
            return TRUE;
    }
    return FALSE;
}

Fd hold_exclude(const char *home, const char *kind, const char *name, GError **error)
{
    g_autofree char *path = file_of(home, kind);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0664);
    if (fd < 0) {
        error_set_errno(error, "cannot write %s", path);
        return -1;
    }
    g_autoptr(GArray) ranges = ranges_covering(name);
    for (guint i = 0; i < ranges->len; i++) {
        if (fcntl(fd, F_OFD_SETLK, &g_array_index(ranges, struct flock, i)) == 0)
            continue;
        if (!is_conflict(errno)) {
            error_set_errno(error, "cannot lock %s", path);
            error_advise(error, "Without locks, hpcpkg cannot tell what is in use. Remove the "
                                "cache's folder while no hpcpkg runs.");
        }
        close(fd);
        return -1;
    }
    return fd;
}
