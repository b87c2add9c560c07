/* What a study was asked to do, and the parts that carry it out. */
#ifndef CLI_STUDY_PLAN_H
#define CLI_STUDY_PLAN_H

#include "study/cache.h"
#include "study/results.h"

#define ASSET_PLACEHOLDER "{asset}"

/* A family of the user's own. `path` may hold the placeholder. */
typedef struct {
    char *name, *path;
} Extra;

typedef struct {
    tdafeat_context *context;
    GridOptions grid;
    FamilyOptions families;
    PrepareOptions preparation;
    gboolean truncated_spectra, loading_sign, metric_ablation;
    size_t seed;
    GArray *extras;
    Cache cache;
    /* Made from the options. */
    tdafeat_extractor *extractor;
    tdafeat_baselines *baselines;
    tdafeat_scorer *scorer;
} Plan;

extern const char *const METRIC_NAMES[3];

/* Gives an asset its raw scores. `label` names it in the progress bar. */
gboolean score_asset(Plan *plan, const Signal *signal, const char *label, Asset *asset,
                     GError **error);

/* Computes the topological features of a signal under a metric, or takes them from the cache, for a
 * table whose `first`, `stride` and `n_rows` are set. Every window of those rows must be full. */
gboolean topology_compute(Plan *plan, int metric, const double *signal, size_t length,
                          const char *label, FeatureTable *table, GError **error);

/* Reads a user's table for an asset, with a row for each position that it spans. Returns a remark
 * on how it was read, to be freed, or NULL on failure. */
char *extra_read(const Extra *extra, tdafeat_context *context, const char *asset,
                 const Signal *signal, FeatureTable *table, GError **error);

gboolean write_tables(const Results *results, const char *folder, GError **error);
gboolean write_report(const Plan *plan, const Results *results, const char *folder, GError **error);

#endif
