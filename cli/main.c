#include "app/dispatch.h"
#include "app/error.h"
#include "app/progress.h"
#include "app/signals.h"
#include "commands/commands.h"
#include "paper/companion.h"

static const Command commands[] = {
    {"features", command_features, "Compute topological features over sliding windows"},
    {"watch", command_watch, "The same rows live, with saved state and alarms"},
    {"diagram", command_diagram, "The persistence diagram of points, distances or a series"},
    {"inspect", command_inspect, "Say how a file is read"},
    {"suggest", command_suggest, "Choose a delay and a dimension from the data"},
    {"vectorize", command_vectorize, "Turn diagrams into landscapes, images or descriptors"},
    {"distance", command_distance, "Measure the distance between two diagrams"},
    {"topcap", command_topcap, "Voiced or voiceless from recordings, and its studies"},
    {"prepare", command_prepare, "The working signal, and its wavelet bands"},
    {"baselines", command_baselines, "One family of non-topological features"},
    {"study", command_study, "Compare topological features with the baselines"},
};

static const CommandTable table = {
    .program = "tdafeat",
    .summary = "Exact topological features of time series.",
    .example = "tdafeat features prices.csv -o features.csv --plot features.svg",
    .commands = commands,
    .count = G_N_ELEMENTS(commands),
};

int main(int argc, char **argv)
{
    signals_install();
    companion_remember(argv);
    g_autoptr(GError) error = NULL;
    gboolean ok = dispatch(&table, argc, argv, &error);
    progress_clear();
    if (ok || g_error_matches(error, CLI_ERROR, CLI_ERROR_CLOSED))
        return 0;
    if (g_error_matches(error, CLI_ERROR, CLI_ERROR_STOPPED)) {
        note("interrupted");
        signals_reraise();
        return 1;
    }
    note("%s", error->message);
    return g_error_matches(error, CLI_ERROR, CLI_ERROR_USAGE) ? 2 : 1;
}
