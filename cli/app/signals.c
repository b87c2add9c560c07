#include "app/signals.h"

#include "app/error.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int received;

/* A signal that comes just before a read or a write starts to wait cannot interrupt it, so an alarm
 * goes on doing that until the command has stopped. */
static void remember(int number)
{
    if (number != SIGALRM || !received)
        received = number;
    alarm(1);
}

void signals_install(void)
{
    static const int stopping[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM};
    for (size_t i = 0; i < G_N_ELEMENTS(stopping); i++) {
        /* No SA_RESTART: a read that waits for input must return. */
        struct sigaction action = {.sa_handler = remember}, inherited;
        sigaction(stopping[i], &action, &inherited);
        if (stopping[i] == SIGHUP && inherited.sa_handler == SIG_IGN) /* under nohup */
            sigaction(SIGHUP, &inherited, NULL);
    }
    /* A closed pipe and a limit on file size become errors of write(). */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

int signals_stop_requested(void *user G_GNUC_UNUSED)
{
    return received != 0;
}

gboolean signals_check(GError **error)
{
    if (!received)
        return TRUE;
    g_set_error_literal(error, CLI_ERROR, CLI_ERROR_STOPPED, "interrupted");
    return FALSE;
}

void signals_reraise(void)
{
    if (!received)
        return;
    signal(received, SIG_DFL);
    raise(received);
}
