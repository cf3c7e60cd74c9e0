#pragma once

#include <glib.h>

/* A message's first line names the thing and the cause; further lines say what to try next. */
#define HPCPKG_ERROR (hpcpkg_error_quark())
GQuark hpcpkg_error_quark(void);

typedef enum {
    ERROR_INPUT,
    ERROR_STEP,
    ERROR_SOURCE_UNREACHABLE,
    ERROR_MIRROR_UNREACHABLE,
    ERROR_OFFLINE, /* neither the cache nor a bundle has it */
    ERROR_GONE,    /* a package has left its repository, and solving again may replace it */
    ERROR_DAMAGED, /* a root that was trusted; providing it again fixes it */
    ERROR_UNSOLVABLE,
    ERROR_REFUSED,
    ERROR_INTERRUPTED,
} ErrorCode;

enum { EXIT_BAD_INPUT = 1, EXIT_STEP_FAILED = 2, EXIT_REFUSED = 3 };
int error_exit_status(const GError *error);

void error_set(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* An ERROR_STEP whose message ends with errno's text. */
void error_set_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Names the options that choose where this command writes, for error_set_errno's advice. */
void error_name_folder_options(const char *options);
/* Adds a line to an error that is already set. */
void error_advise(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#define fail(...) (error_set(__VA_ARGS__), FALSE)
#define fail_null(...) (error_set(__VA_ARGS__), NULL)
#define fail_errno(...) (error_set_errno(__VA_ARGS__), FALSE)
