/* What is known about every edge of a dense graph, and for how long.
 *
 * For homology up to dimension k, an edge is known *shallowly* when its cells up to dimension k are
 * found, and *deeply* when those of dimension k + 1 are too. The latter matter only at lengths
 * where a class of dimension k is alive, so the sweep asks for them there.
 *
 * An edge that is deeply known for as long as it will exist is in no ledger. Most are. */
#ifndef TDF_RIPS_SURVEY_H
#define TDF_RIPS_SURVEY_H

#include "rips/certificates.h"
#include "rips/classify.h"
#include "rips/ledger.h"
#include "rips/reducer.h"

typedef enum tdf_standing {
    /* No newcomer can change these. */
    TDF_UNSEEN,    /* beyond the enclosing radius when last met */
    TDF_CERTIFIED, /* deep: a certificate */
    TDF_INHABITED, /* shallow for H1: the link is not empty */
    /* No cells while newcomers pass the guards. The detail is their list, unless the hub is all. */
    TDF_GUARDED_SHALLOW,
    TDF_GUARDED_DEEP,
    /* The detail is the first cell. Any change to the link voids these. */
    TDF_CRITICAL_SHALLOW,
    TDF_CRITICAL_DEEP,
    TDF_N_STANDINGS
} tdf_standing;

enum {
    TDF_KEYS_PER_BAND = 64
};

typedef struct tdf_survey {
    tdafeat_context *context;
    size_t max_homology;
    /* Then it keeps no ledgers. It finds the critical edges, and the sweep screens the others. */
    bool is_screened;
    tdf_dense dense;
    tdf_certifier certifier;
    tdf_matching matching;
    tdf_verdict verdict;
    tdf_reducer reducer;

    tdf_ledger ledgers[TDF_N_STANDINGS];
    tdf_pool guards;
    TDF_ARRAY(uint32_t) rows; /* scratch for the results of a scan */
    uint8_t *coarse_row;      /* scratch for a newcomer */
    uint16_t reach;           /* the enclosing key */

    /* Work that tdf_survey_settle() has yet to do. */
    TDF_ARRAY(tdf_slot_pair) doubtful;
    bool *is_new;
    TDF_ARRAY(uint32_t) new_slots;

    /* The last sweep in which deep knowledge was wanted in each band of keys. It probably will be
     * again, and finding it at once saves a second look. */
    uint8_t wanted_in[(TDF_KEY_NEVER + 1) / TDF_KEYS_PER_BAND];
    uint8_t sweep;

    tdf_entries previous; /* the cells of the last sweep, in order */
} tdf_survey;

tdafeat_status tdf_survey_init(tdf_survey *survey, tdafeat_context *context, const tdf_space *space,
                               const tdf_rips_options *options, bool slides);
void tdf_survey_release(tdf_survey *survey);

/* Forgets everything, and surveys all the points of the space. */
tdafeat_status tdf_survey_restart(tdf_survey *survey, double threshold);

/* Makes an edge, or those from a slot to the first `count` that are not themselves new, at least
 * shallowly known. */
tdafeat_status tdf_survey_edge(tdf_survey *survey, uint32_t a, uint32_t b);
tdafeat_status tdf_survey_slot(tdf_survey *survey, uint32_t slot, size_t count);

/* Finds an edge's cells of `min_size` to `max_size` link vertices; `cells` are the smaller ones. */
tdafeat_status tdf_survey_examine(tdf_survey *survey, uint32_t a, uint32_t b, size_t min_size,
                                  size_t max_size, uint32_t cells);

#endif
