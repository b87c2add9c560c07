/* The baseline families of a signal, for baselines and study. */
#ifndef CLI_PAPER_FAMILIES_H
#define CLI_PAPER_FAMILIES_H

#include "paper/working.h"

#include <tdafeat/baselines.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_baselines, tdafeat_baselines_free)

enum {
    FAMILIES = TDAFEAT_FAMILY_NETF + 1
};

/* Rows of features. Row r is stamped with position first + r * stride of the signal. */
typedef struct {
    double *cells;
    size_t n_rows, n_columns;
    size_t first, stride;
} FeatureTable;

/* Start with `g_auto(FeatureTable) table = {0}`. */
void feature_table_clear(FeatureTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FeatureTable, feature_table_clear)

/* Makes room for the cells of a table whose sizes are set. */
gboolean feature_table_allocate(tdafeat_context *context, FeatureTable *table, GError **error);

#define NOT_GIVEN SIZE_MAX

typedef struct {
    int cadence; /* a tdafeat_cadence, or -1 for the one that suits the times */
    SizeList horizons;
    size_t period, window, fit; /* or NOT_GIVEN */
    gboolean plain_stl, ordinary_lags, all_words, start_stamps;
} FamilyOptions;

/* Sets the defaults and adds the options, of which the window is called `window_name`. */
void family_options_add(FamilyOptions *options, Arguments *arguments, const char *window_name);

/* A handle with the options. Until families_suit() its cadence is hourly. */
tdafeat_baselines *families_open(const FamilyOptions *options, tdafeat_context *context,
                                 GError **error);

tdafeat_cadence families_cadence(const FamilyOptions *options, const Series *series);

/* Gives the handle the signal's cadence and, if the signal is causal, a prefix to fit TDE-PCA on.
 * Returns the length of that prefix, or 0 for the whole signal. */
size_t families_suit(const FamilyOptions *options, const Signal *signal,
                     tdafeat_baselines *baselines);

/* Why a signal cannot have the family, to follow its name and be freed; NULL if it can. */
char *family_obstacle(tdafeat_family family, const Signal *signal);

/* The table that `length` samples give, without its cells. */
FeatureTable family_shape(const tdafeat_baselines *baselines, tdafeat_family family, size_t length);

/* Computes every row of a family that has no obstacle. */
gboolean family_compute(tdafeat_context *context, tdafeat_baselines *baselines,
                        tdafeat_family family, const Signal *signal, FeatureTable *table,
                        GError **error);

#endif
