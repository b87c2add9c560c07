/* What a study found: the scores of each asset, and statistics over assets. */
#ifndef CLI_STUDY_RESULTS_H
#define CLI_STUDY_RESULTS_H

#include "paper/working.h"

#include <tdafeat/scores.h>

#define TDA_NAME "tda"
#define CONTROL_NAME "tda-shuffled"
#define WHOLE_GROUP "all"

enum {
    TARGET_CLOSE,
    TARGET_WORKING,
    TARGETS
};

/* A set of feature matrices whose scores are rescaled and ranked among themselves. */
typedef enum {
    CONTEST_FAMILIES,
    CONTEST_CONTROL, /* the families, with the control in TDA's place */
    CONTEST_BLOCK,
    CONTEST_DESCRIPTOR,
    CONTEST_HOMOLOGY,
    CONTEST_METRIC,
    CONTESTS
} Contest;

typedef enum {
    VIEW_RAW,
    VIEW_RESCALED,
    VIEW_RANK,
    VIEW_COMPOSITE, /* the same for each score */
    VIEWS
} View;

extern const char *const TARGET_NAMES[TARGETS];
extern const char *const SCORE_NAMES[TDAFEAT_SCORES];
extern const char *const CONTEST_NAMES[CONTESTS];

typedef struct {
    const char *name; /* interned */
    double values[TARGETS][VIEWS][TDAFEAT_SCORES];
} Entry;

typedef struct {
    char *name;
    char *failure;      /* why it has no scores, or NULL */
    GPtrArray *remarks; /* text: skipped families and the like */
    gboolean daily, prices;
    size_t length, n_rows; /* of the signal, and of what was scored */
    double facts[PAPER_FACTS];
    GArray *entries[CONTESTS];
} Asset;

typedef struct {
    char *name;
    GPtrArray *assets; /* borrowed */
} Group;

/* A Wilcoxon test of TDA against another entry. A positive median favours TDA. */
typedef struct {
    const char *name;
    size_t n_assets, n_wins;
    double median, statistic, p_value, holm;
} Test;

typedef struct {
    GPtrArray *assets;
    GPtrArray *groups;          /* the last is WHOLE_GROUP */
    GPtrArray *names[CONTESTS]; /* of the entries, in the order of the tables */
    /* On rescaled scores, with Holm's correction over those of one target. */
    GArray *family_tests[TARGETS][TDAFEAT_SCORES];
    Test control_tests[TARGETS][TDAFEAT_SCORES]; /* on raw scores, with no correction */
} Results;

Results *results_new(void);
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

/* These belong to the results. */
Asset *results_add_asset(Results *results, const char *name);
Group *results_add_group(Results *results, const char *name);

/* Fixes the place of a family in the tables, whether or not any asset has it. */
void results_list_family(Results *results, const char *name);

/* Its failure, or else its remarks, as one text. */
char *asset_remarks(const Asset *asset);

/* NULL if the asset has none of that name. */
const Entry *asset_entry(const Asset *asset, Contest contest, const char *name);

/* Once every asset has its raw scores or has failed: rescales, ranks and tests. */
gboolean results_conclude(Results *results, tdafeat_context *context, GError **error);

const Group *results_whole_group(const Results *results);

typedef struct {
    const Group *group;
    Contest contest;
    const char *name;
    int target, score;
    View view;
} Query;

/* A double for each asset of the group that has the entry. */
GArray *query_values(Query query);

typedef struct {
    size_t count;
    double mean, sd; /* NaN if there are too few; the sd divides by count - 1 */
} Spread;

Spread query_spread(Query query);

/* Whether a lower value of the query's view and score is the better one. */
gboolean query_prefers_lower(Query query);

/* The name, of all in the contest, with the best mean or the worst; NULL if there is none. */
const char *results_extreme(const Results *results, Query query, gboolean best);

#endif
