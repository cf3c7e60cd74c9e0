/* Paths, trees and unpacking. */

#include "../lib/unit.h"
#include "base/list.h"
#include "base/process.h"
#include "base/text.h"
#include "fetch/unpack.h"

#include <archive.h>
#include <archive_entry.h>

#define CONTENT "from the archive"

static void test_path_below(void)
{
    g_assert_cmpstr(path_below("/opt/hpc/lib", "/opt/hpc"), ==, "lib");
    g_assert_cmpstr(path_below("/opt/hpc", "/opt/hpc"), ==, "");
    g_assert_cmpstr(path_below("/opt", "/"), ==, "opt");
    g_assert_null(path_below("/opt/hpc2", "/opt/hpc"));
    g_assert_null(path_below("/opt", "/opt/hpc"));
}

static void test_path_normalize(void)
{
    assert_makes(path_normalize("/a/b", "../c//./d/"), "/a/c/d");
    assert_makes(path_normalize("/a", "/b"), "/b");
    assert_makes(path_normalize("/a", "../../.."), "/");
    assert_makes(path_normalize("/a", "..b"), "/a/..b");
}

static void test_path_in_root(void)
{
    g_assert_true(link_make("usr/lib", "root/lib", NULL));
    g_assert_true(link_make("/etc/real", "root/usr/lib/absolute", NULL));
    g_assert_true(link_make("../../../../etc", "root/usr/up", NULL));
    g_assert_true(link_make("loop", "root/loop", NULL));
    assert_makes(path_in_root("root", "/lib/absolute"), "root/etc/real");
    assert_makes(path_in_root("root", "/lib/../bin"), "root/usr/bin");
    assert_makes(path_in_root("root", "/usr/up/passwd"), "root/etc/passwd");
    assert_makes(path_in_root("root", "/loop"), NULL);
}

static void test_globs(void)
{
    g_assert_true(glob_matches("include", "include/ucp/ucp.h"));
    g_assert_true(glob_matches("lib/*.so*", "lib/libucp.so.0"));
    g_assert_false(glob_matches("lib/*.so", "lib/ucx/libuct_rocm.so"));
    g_assert_false(glob_matches("lib", "lib64/a"));
}

static void test_trees_follow_no_link(void)
{
    put_file("kept/file", "kept");
    g_assert_true(link_make("../kept", "tree/link", NULL));
    g_assert_true(tree_copy("tree", "copy", TREE_COPY, NULL));
    assert_makes(g_file_read_link("copy/link", NULL), "../kept");
    g_assert_true(tree_remove("tree", NULL));
    g_assert_false(path_exists("tree"));
    g_assert_true(path_exists("kept/file"));
}

typedef struct {
    const char *name;
    mode_t mode;        /* 0 for a hard link */
    const char *target; /* of either kind of link */
} Member;

#define MEMBERS(...) ((const Member[]){__VA_ARGS__, {0}})
#define PLAIN (S_IFREG | 0644)
#define LINK (S_IFLNK | 0777)

static void write_as(const char *format, const char *path, const Member *members)
{
    struct archive *writer = archive_write_new();
    archive_write_set_format_by_name(writer, format);
    g_assert_cmpint(archive_write_open_filename(writer, path), ==, ARCHIVE_OK);
    for (const Member *member = members; member->name; member++) {
        size_t size = S_ISREG(member->mode) ? strlen(CONTENT) : 0;
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, member->name);
        archive_entry_set_mode(entry, member->mode ? member->mode : PLAIN);
        archive_entry_set_size(entry, (la_int64_t)size);
        archive_entry_set_mtime(entry, 1000, 0);
        (member->mode ? archive_entry_set_symlink : archive_entry_set_hardlink)(entry,
                                                                                member->target);
        g_assert_cmpint(archive_write_header(writer, entry), ==, ARCHIVE_OK);
        archive_write_data(writer, CONTENT, size);
        archive_entry_free(entry);
    }
    archive_write_free(writer);
}

static void write_archive(const char *path, const Member *members)
{
    write_as("gnutar", path, members);
}

/* Into work/source, with work/outside/file beside it. */
static gboolean unpack(const Member *members, GError **error)
{
    g_assert_true(tree_remove("work", NULL));
    put_file("work/outside/file", "untouched");
    write_archive("in.tar", members);
    return unpack_source("in.tar", "in.tar", "work/source", error);
}

static struct stat status_of(const char *path)
{
    struct stat status;
    g_assert_cmpint(lstat(path, &status), ==, 0);
    return status;
}

static void assert_outside_untouched(void)
{
    g_autoptr(GPtrArray) names = folder_list("work/outside");
    g_assert_cmpuint(names->len, ==, 1);
    g_assert_cmpuint(status_of("work/outside/file").st_nlink, ==, 1);
    assert_makes(file_read("work/outside/file", NULL, NULL), "untouched");
}

static void test_unpack(void)
{
    g_assert_true(unpack(
        MEMBERS({"./top/", S_IFDIR | 0500, NULL}, {"./top/run", S_IFREG | 06777, NULL},
                {"./top/a..b/caf\xc3\xa9", S_IFREG | 0400, NULL}, {"./top/soft", LINK, "run"},
                {"./top/hard", 0, "./top/run"}, {"./top/pipe", S_IFIFO | 0644, NULL}),
        NULL));
    g_assert_cmpuint(status_of("work/source").st_mode, ==, S_IFDIR | 0755);
    g_assert_cmpuint(status_of("work/source/run").st_mode, ==, S_IFREG | 0755);
    g_assert_cmpint(status_of("work/source/run").st_mtime, ==, 1000);
    g_assert_cmpuint(status_of("work/source/a..b/caf\xc3\xa9").st_mode, ==, PLAIN);
    assert_makes(file_read("work/source/soft", NULL, NULL), CONTENT);
    assert_makes(file_read("work/source/hard", NULL, NULL), CONTENT);
    g_assert_false(path_exists("work/source/pipe"));
}

static void test_unpack_without_top_folder(void)
{
    g_assert_true(unpack(MEMBERS({"Makefile", PLAIN, NULL}, {"src/a.c", PLAIN, NULL}), NULL));
    g_assert_true(path_exists("work/source/src/a.c"));
    /* A lone link is not taken for the top folder. */
    g_assert_true(unpack(MEMBERS({"top", LINK, "../outside"}), NULL));
    g_assert_true(S_ISDIR(status_of("work/source").st_mode));
}

static void test_unpack_cannot_escape(void)
{
    g_autofree char *outside = path_absolute("work/outside");
    g_autofree char *file = path_join(outside, "file");
    const Member *const archives[] = {
        MEMBERS({"../outside/new", PLAIN, NULL}),
        MEMBERS({"a/../../outside/file", PLAIN, NULL}),
        MEMBERS({file, PLAIN, NULL}),
        MEMBERS({"link", LINK, "../outside"}, {"link/new", PLAIN, NULL}),
        MEMBERS({"link", LINK, outside}, {"link/file", PLAIN, NULL}),
        MEMBERS({"hard", 0, "../outside/file"}),
        MEMBERS({"hard", 0, file}),
        MEMBERS({"link", LINK, outside}, {"hard", 0, "link/file"}),
    };
    g_autoptr(GError) error = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(archives); i++) {
        g_assert_false(unpack(archives[i], &error));
        assert_refused(&error, ERROR_STEP, "cannot unpack in.tar");
        assert_outside_untouched();
        g_autoptr(GPtrArray) left = folder_list("work");
        g_assert_cmpuint(left->len, ==, 1);
    }
}

static void write_deb(const char *part, const Member *members)
{
    write_archive(part, members);
    g_autoptr(GPtrArray) argv = strings_new();
    unlink("in.deb");
    strings_add(argv, "ar", "qc", "in.deb", part, NULL);
    g_assert_true(process_run(&(Process){.argv = argv}, NULL));
}

static void test_other_formats_cannot_escape(void)
{
    g_autofree char *file = path_absolute("work/outside/file");
    const Member *const archives[] = {
        MEMBERS({"../outside/new", PLAIN, NULL}),
        MEMBERS({file, PLAIN, NULL}),
        MEMBERS({"link", LINK, "../outside"}, {"link/file", PLAIN, NULL}),
    };
    g_autoptr(GError) error = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(archives); i++) {
        g_assert_true(tree_remove("work", NULL));
        put_file("work/outside/file", "untouched");
        for (const char *const *format = (const char *[]){"zip", "newc", NULL}; *format; format++) {
            write_as(*format, "in", archives[i]);
            g_assert_false(unpack_source("in", "it", "work/source", &error));
            assert_refused(&error, ERROR_STEP, i < 2 ? "leads out" : "symlink");
        }
        write_deb("data.tar", archives[i]);
        g_assert_false(
            unpack_package(&(PackageFile){"in.deb", "it", TRUE, NULL}, "work/to", &error));
        assert_refused(&error, ERROR_STEP, i < 2 ? "leads out" : "symlink");
        assert_outside_untouched();
    }
}

static void test_control_is_no_link(void)
{
    const PackageFile deb = {.archive = "in.deb", .what = "it"};
    g_autofree char *secret = path_absolute("secret");
    g_autoptr(GError) error = NULL;
    put_file(secret, "of this host");
    write_deb("control.tar", MEMBERS({"./control", PLAIN, NULL}));
    assert_makes(unpack_deb_control(&deb, ".", NULL), CONTENT);
    write_deb("control.tar", MEMBERS({"./control", LINK, secret}));
    g_assert_null(unpack_deb_control(&deb, ".", &error));
    assert_refused(&error, ERROR_STEP, "it has no control file");
}

static void test_unpack_limits(void)
{
    g_autoptr(GError) error = NULL;
    const gint64 bytes = 2 * (gint64)strlen(CONTENT);
    for (const char *const *format = (const char *[]){"gnutar", "zip", NULL}; *format; format++) {
        write_as(*format, "in", MEMBERS({"a", PLAIN, NULL}, {"b", PLAIN, NULL}));
        g_assert_false(
            unpack_source_within(&(UnpackLimits){bytes - 1, 2}, "in", "it", "to", &error));
        assert_refused(&error, ERROR_STEP, "it contains more than 0.0 kB");
        g_assert_false(unpack_source_within(&(UnpackLimits){bytes, 1}, "in", "it", "to", &error));
        assert_refused(&error, ERROR_STEP, "it contains more than 1 files");
        g_assert_false(path_exists("to") || path_exists("to.whole"));
        g_assert_true(unpack_source_within(&(UnpackLimits){bytes, 2}, "in", "it", "to", NULL));
        g_assert_true(tree_remove("to", NULL));
    }
    g_autoptr(GString) deep = g_string_new("file");
    while (deep->len < PATH_MAX)
        g_string_prepend(deep, "folder/");
    g_assert_false(unpack(MEMBERS({deep->str, PLAIN, NULL}), &error));
    assert_refused(&error, ERROR_STEP, "is too long");
}

static void test_unpack_replaces_link(void)
{
    g_assert_true(unpack(MEMBERS({"a", LINK, "../outside/file"}, {"a", PLAIN, NULL},
                                 {"b", LINK, "../outside"}, {"b/", S_IFDIR | 0755, NULL},
                                 {"b/new", PLAIN, NULL}),
                         NULL));
    assert_makes(file_read("work/source/a", NULL, NULL), CONTENT);
    assert_outside_untouched();
}

static void test_unpack_damaged(void)
{
    g_autoptr(GError) error = NULL;
    write_archive("cut.tar", MEMBERS({"a", PLAIN, NULL}));
    g_assert_cmpint(truncate("cut.tar", 520), ==, 0);
    put_file("page.tar", "<html>Please log in</html>");
    put_file("empty.tar", "");
    const char *const names[] = {"cut.tar", "page.tar", "empty.tar"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_assert_false(unpack_source(names[i], "it", "damaged", &error));
        assert_refused(&error, ERROR_STEP, "cannot unpack it");
        g_assert_false(path_exists("damaged"));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/path/below", test_path_below);
    g_test_add_func("/path/normalize", test_path_normalize);
    g_test_add_func("/path/in-root", test_path_in_root);
    g_test_add_func("/path/globs", test_globs);
    g_test_add_func("/tree/follows-no-link", test_trees_follow_no_link);
    g_test_add_func("/unpack/modes-times-and-links", test_unpack);
    g_test_add_func("/unpack/without-top-folder", test_unpack_without_top_folder);
    g_test_add_func("/unpack/cannot-escape", test_unpack_cannot_escape);
    g_test_add_func("/unpack/other-formats-cannot-escape", test_other_formats_cannot_escape);
    g_test_add_func("/unpack/control-is-no-link", test_control_is_no_link);
    g_test_add_func("/unpack/limits", test_unpack_limits);
    g_test_add_func("/unpack/replaces-link", test_unpack_replaces_link);
    g_test_add_func("/unpack/damaged", test_unpack_damaged);
    return run_in_scratch();
}
