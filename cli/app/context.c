#include "app/context.h"

#include "app/error.h"
#include "app/progress.h"
#include "app/signals.h"

#include <string.h>

void context_options_add(ContextOptions *options, Arguments *arguments)
{
    ARGUMENTS_ADD(arguments,
                  option_size("threads", &options->threads, "N", "Threads to use (all cores)"),
                  option_bytes("memory-limit", &options->memory_limit, "SIZE",
                               "Working memory, such as 500M or 8G (half of what there is)"));
}

/* The least limit in the files called `name` from the process's control group up to the root. */
static size_t least_limit(const char *root, const char *group, const char *name)
{
    size_t least = SIZE_MAX;
    g_autofree char *folder = g_strconcat(root, group, NULL);
    while (strlen(folder) >= strlen(root)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *text = NULL;
        guint64 limit = 0;
        if (g_file_get_contents(path, &text, NULL, NULL) &&
            g_ascii_string_to_unsigned(g_strchomp(text), 10, 1, SIZE_MAX, &limit, NULL))
            least = MIN(least, limit);
        *strrchr(folder, '/') = '\0';
    }
    return least;
}

/* Past this the kernel kills the process instead of refusing an allocation. */
static size_t control_group_limit(void)
{
    size_t least = SIZE_MAX;
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL))
        return least;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *version1 = strstr(*line, ":memory:/");
        size_t limit = SIZE_MAX;
        if (g_str_has_prefix(*line, "0::/"))
            limit = least_limit("/sys/fs/cgroup", strchr(*line, '/'), "memory.max");
        else if (version1)
            limit = least_limit("/sys/fs/cgroup/memory", strchr(version1, '/'),
                                "memory.limit_in_bytes");
        least = MIN(least, limit);
    }
    return least;
}

static tdafeat_context *open_stoppable(GError **error)
{
    tdafeat_context *context = NULL;
    if (check(NULL, tdafeat_context_new(&context), error))
        tdafeat_context_set_cancel(context, signals_stop_requested, NULL);
    return context;
}

tdafeat_context *context_open(const ContextOptions *options, GError **error)
{
    g_autoptr(tdafeat_context) context = open_stoppable(error);
    if (!context || !check(context, tdafeat_context_set_threads(context, options->threads), error))
        return NULL;
    size_t limit = options->memory_limit;
    if (limit == 0) {
        size_t contained = control_group_limit() / 2;
        limit = MIN(tdafeat_context_memory_limit(context), contained);
    }
    tdafeat_context_set_memory_limit(context, limit);
    tdafeat_context_set_progress(context, progress_report, NULL);
    return g_steal_pointer(&context);
}

tdafeat_context *context_open_worker(const tdafeat_context *parent, size_t workers, GError **error)
{
    tdafeat_context *context = open_stoppable(error);
    if (context)
        tdafeat_context_set_memory_limit(context,
                                         MAX(tdafeat_context_memory_limit(parent) / workers, 1));
    return context;
}
