#include "app/dispatch.h"
#include "commands/commands.h"

static const Command commands[] = {
    {"features", command_topcap_features, "Birth and lifetime for each consonant of recordings"},
    {"train", command_topcap_train, "Fit and validate a voiced-or-voiceless model"},
    {"predict", command_topcap_predict, "Classify phones with a model"},
    {"sweep", command_topcap_sweep, "One phone's lifetime against dimension, skip and delay"},
    {"variations", command_topcap_variations, "Diagrams of drifting cosines, and of vowels"},
};

static const CommandTable table = {
    .program = "tdafeat topcap",
    .summary = "The TopCap method: voiced or voiceless, from the longest loop of a phone.",
    .example = "tdafeat topcap train corpus/ --model voicing.model --report voicing.html",
    .commands = commands,
    .count = G_N_ELEMENTS(commands),
};

gboolean command_topcap(int argc, char **argv, GError **error)
{
    return dispatch(&table, argc, argv, error);
}
