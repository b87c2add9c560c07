/* What `tdafeat` has in place of everything that needs libtdafeat-baselines. */
#include "app/error.h"
#include "commands/commands.h"
#include "paper/companion.h"

#include <errno.h>
#include <unistd.h>

static const char COMPANION[] = "tdafeat-study";

static char **command_line;

void companion_remember(char **argv)
{
    command_line = g_strdupv(argv);
}

/* Beside this program, or else a bare name to look up in PATH. */
static char *companion_path(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    if (!self)
        return g_strdup(COMPANION);
    g_autofree char *folder = g_path_get_dirname(self);
    return g_build_filename(folder, COMPANION, NULL);
}

gboolean companion_require(GError **error)
{
    g_autofree char *path = companion_path();
    execvp(path, command_line);
    if (errno != ENOENT)
        return fail_system(error, errno, "run", path);
    return fail_data(error,
                     "this needs libtdafeat-baselines and its program %s, which is not there; "
                     "install GSL, OpenBLAS and LAPACKE, and build with -Dbaselines=enabled",
                     path);
}

/* Never reached: companion_require() comes first. */
gboolean paper_prepare_file(tdafeat_context *context, SeriesFile *file, GError **error)
{
    (void)context;
    (void)file;
    return fail_usage(error, "this command does not take --prepare paper");
}

/* Stands in for a command that is in `companion_sources`. */
#define HAND_OVER(command)                                                                         \
    gboolean command(int argc, char **argv, GError **error)                                        \
    {                                                                                              \
        (void)argc;                                                                                \
        (void)argv;                                                                                \
        return companion_require(error);                                                           \
    }

HAND_OVER(command_topcap_train)
HAND_OVER(command_topcap_predict)
HAND_OVER(command_topcap_sweep)
HAND_OVER(command_topcap_variations)
HAND_OVER(command_prepare)
HAND_OVER(command_baselines)
HAND_OVER(command_study)
