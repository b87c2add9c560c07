/* Chooses a command, or a subcommand, from a table. */
#ifndef CLI_APP_DISPATCH_H
#define CLI_APP_DISPATCH_H

#include <glib.h>

typedef struct {
    const char *name;
    /* `argv[0]` is the command's name. */
    gboolean (*run)(int argc, char **argv, GError **error);
    const char *summary;
} Command;

typedef struct {
    const char *program; /* "tdafeat", or "tdafeat topcap" */
    const char *summary, *example;
    const Command *commands;
    size_t count;
} CommandTable;

/* Runs the command that `argv[1]` names, or answers --help and --version. */
gboolean dispatch(const CommandTable *table, int argc, char **argv, GError **error);

#endif
