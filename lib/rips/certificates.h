/* Settles most edges at a point without looking at their links, by trying its nearest neighbours as
 * witnesses against its whole row at once. */
#ifndef TDF_RIPS_CERTIFICATES_H
#define TDF_RIPS_CERTIFICATES_H

#include "rips/dense.h"

typedef struct tdf_certifier {
    const tdf_dense *dense;
    bool finds_apexes;
    bool finds_members;
    /* For the edge to each slot: until when its link is surely contractible, and surely not empty.
     */
    tdf_time *certified_until;
    tdf_time *inhabited_until;
    uint32_t *orthants; /* that the witnesses so far serve, for the edge to each slot */
    uint32_t *witnesses;
    uint64_t *by_leaving;
    uint16_t *recent_apexes; /* two for each slot; NULL if they are not to be tried */
} tdf_certifier;

tdafeat_status tdf_certifier_init(tdf_certifier *certifier, tdafeat_context *context,
                                  const tdf_dense *dense, size_t max_homology);
void tdf_certifier_release(tdf_certifier *certifier, tdafeat_context *context);

/* For the edges from `slot` to the first `count` slots. */
void tdf_certify(tdf_certifier *certifier, uint32_t slot, size_t count);

/* Lists the slots below `slot` whose edges to it, up to `last_key`, may have an empty link. */
size_t tdf_list_maybe_empty(tdf_certifier *certifier, uint32_t slot, uint16_t last_key,
                            uint32_t *slots);

/* Whether w makes the link of uv a cone for as long as it stays. */
bool tdf_is_lasting_apex(const tdf_certifier *certifier, uint32_t u, uint32_t w, uint32_t v);

/* Neighbouring edges have much the same link, so the apex of one is a good guess for the next. */
bool tdf_has_recent_apex(tdf_certifier *certifier, uint32_t u, uint32_t v);
void tdf_note_apex(tdf_certifier *certifier, uint32_t u, uint32_t w, uint32_t v);

#endif
