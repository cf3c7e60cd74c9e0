#pragma once

/* What the unit tests share. */

#include "base/error.h"
#include "base/files.h"
#include "base/tree.h"

#include <string.h>

/* Frees `made`. */
#define assert_makes(made, expected)                                                               \
    do {                                                                                           \
        g_autofree char *result = (made);                                                          \
        g_assert_cmpstr(result, ==, expected);                                                     \
    } while (0)

/* Clears the error. */
static inline void assert_refused(GError **error, ErrorCode code, const char *words)
{
    if (!*error || !strstr((*error)->message, words))
        g_error("expected an error with '%s', got: %s", words, *error ? (*error)->message : "none");
    g_assert_error(*error, HPCPKG_ERROR, (int)code);
    g_clear_error(error);
}

static inline void put_file(const char *path, const char *text)
{
    g_assert_true(file_write(path, text, NULL));
}

/* Runs the tests in an empty folder. */
static inline int run_in_scratch(void)
{
    g_autoptr(Scratch) folder = scratch_new(g_get_tmp_dir(), NULL);
    g_assert_cmpint(chdir(folder), ==, 0);
    return g_test_run();
}
