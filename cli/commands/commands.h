/* The commands. Each is a file of this folder and a line of the table in main.c. */
#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

#include <glib.h>

gboolean command_features(int argc, char **argv, GError **error);
gboolean command_diagram(int argc, char **argv, GError **error);
gboolean command_inspect(int argc, char **argv, GError **error);
gboolean command_watch(int argc, char **argv, GError **error);
gboolean command_suggest(int argc, char **argv, GError **error);
gboolean command_vectorize(int argc, char **argv, GError **error);
gboolean command_distance(int argc, char **argv, GError **error);
gboolean command_prepare(int argc, char **argv, GError **error);
gboolean command_baselines(int argc, char **argv, GError **error);
gboolean command_study(int argc, char **argv, GError **error);

gboolean command_topcap(int argc, char **argv, GError **error);
/* Its subcommands are in ../topcap. */
gboolean command_topcap_features(int argc, char **argv, GError **error);
gboolean command_topcap_train(int argc, char **argv, GError **error);
gboolean command_topcap_predict(int argc, char **argv, GError **error);
gboolean command_topcap_sweep(int argc, char **argv, GError **error);
gboolean command_topcap_variations(int argc, char **argv, GError **error);

#endif
