#include "app/dispatch.h"

#include "app/error.h"

#include <stdio.h>

static void print_help(const CommandTable *table, FILE *stream)
{
    fprintf(stream, "Usage:\n  %s COMMAND [OPTION...]\n\n%s\n\nCommands:\n", table->program,
            table->summary);
    for (size_t i = 0; i < table->count; i++)
        fprintf(stream, "  %-12s%s\n", table->commands[i].name, table->commands[i].summary);
    fprintf(stream, "\nEach command has its own --help.\n\nExample:\n  %s\n", table->example);
}

gboolean dispatch(const CommandTable *table, int argc, char **argv, GError **error)
{
    if (argc < 2) {
        print_help(table, stderr);
        return fail_usage(error, "a command is missing");
    }
    const char *name = argv[1];
    for (size_t i = 0; i < table->count; i++)
        if (g_str_equal(name, table->commands[i].name))
            return table->commands[i].run(argc - 1, argv + 1, error);
    if (g_str_equal(name, "help") && argc > 2)
        return dispatch(table, 3, (char *[]){argv[0], argv[2], "--help", NULL}, error);
    if (g_str_equal(name, "--help") || g_str_equal(name, "-h") || g_str_equal(name, "help"))
        print_help(table, stdout);
    else if (g_str_equal(name, "--version"))
        printf("tdafeat %s\n", tdafeat_version());
    else
        return fail_usage(error, "unknown command \"%s\"; see %s --help", name, table->program);
    return TRUE;
}
