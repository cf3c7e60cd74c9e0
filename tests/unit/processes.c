/* What an interrupt does to programs that do not end by themselves. */

#include "../lib/unit.h"

#include "base/interrupt.h"
#include "base/list.h"
#include "base/process.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

/* Ignores every signal, and has a child that does too. */
#define STUCK "trap '' TERM INT HUP; sleep 300 & echo $! >pid.new; mv pid.new pid; wait"

/* For a hang, not for speed. */
enum { MOST_SECONDS = 200 };

typedef struct {
    const char *script; /* writes a process's number into the file `pid` */
    int signal;
    gboolean is_relayed;
    gboolean is_shielded;
    gboolean is_patient; /* the script ends by itself, and must not be killed for being slow */
} Case;

static int run_script(const Case *test)
{
    signal(test->signal, SIG_DFL);
    interrupt_catch();
    g_autoptr(GPtrArray) argv = strings_new();
    strings_add(argv, "sh", "-c", test->script, NULL);
    Process process = {.argv = argv,
                       .grace_seconds = test->is_patient ? MOST_SECONDS : 1,
                       .is_shielded = test->is_shielded};
    int status = 0;
    return test->is_relayed ? process_relay(&process, TRUE, &status, NULL)
                            : process_run(&process, NULL);
}

/* Gives the wait status of the process that ran the script, and the number that the script wrote.
 */
static int interrupt_script(const Case *test, pid_t *started)
{
    unlink("pid");
    pid_t runner = fork();
    if (runner == 0)
        _exit(run_script(test));
    g_autofree char *text = NULL;
    while (!(text = file_read("pid", NULL, NULL)))
        g_usleep(10000);
    *started = (pid_t)strtol(text, NULL, 10);
    kill(runner, test->signal);
    int status = -1;
    g_assert_cmpint(waitpid(runner, &status, 0), ==, runner);
    return status;
}

static void test_is_ended(gconstpointer data)
{
    const Case *test = data;
    pid_t started = 0;
    int status = interrupt_script(test, &started);
    g_assert_true(test->signal == SIGKILL || (WIFEXITED(status) && WEXITSTATUS(status) == FALSE));
    /* After SIGKILL the guard works on alone. */
    while (test->signal == SIGKILL && kill(started, 0) == 0)
        g_usleep(10000);
    g_assert_cmpint(kill(started, 0), ==, -1);
}

static void test_child_may_cancel(void)
{
    static const Case wrapper = {
        "sh -c 'trap \"touch cancelled; exit\" TERM; echo $$ >pid.new; mv pid.new pid; "
        "while :; do sleep 0.05; done'; true",
        SIGTERM, .is_relayed = TRUE, .is_patient = TRUE};
    test_is_ended(&wrapper);
    g_assert_true(path_exists("cancelled"));
}

int main(int argc, char **argv)
{
    static const Case relayed = {STUCK, SIGTERM, .is_relayed = TRUE};
    static const Case killed = {STUCK, SIGKILL, .is_relayed = TRUE};
    static const Case silent = {"exec >&- 2>&-; " STUCK, .signal = SIGINT};
    static const Case shielded = {STUCK, SIGHUP, .is_shielded = TRUE};
    g_test_init(&argc, &argv, NULL);
    alarm(MOST_SECONDS);
    g_test_add_data_func("/processes/a-stuck-launcher-is-killed", &relayed, test_is_ended);
    g_test_add_data_func("/processes/also-when-we-are-killed", &killed, test_is_ended);
    g_test_add_data_func("/processes/also-without-its-pipes", &silent, test_is_ended);
    g_test_add_data_func("/processes/also-when-shielded", &shielded, test_is_ended);
    g_test_add_func("/processes/a-wrappers-child-gets-sigterm", test_child_may_cancel);
    return run_in_scratch();
}
