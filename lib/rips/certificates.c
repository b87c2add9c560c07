/* If w lies strictly inside every ball of radius |uv| that holds u and v, then w is adjacent to all
 * of the link of uv, whichever other points come or go, and the link is a cone.
 *
 * Euclidean: that is so when the angle uwv exceeds 150 degrees. With squared lengths a = uw, b = wv
 * and c = uv, the law of cosines makes this t = c - a - b > 0 and t^2 > 3ab. The test takes c from
 * the bottom of its key and a and b from the tops of theirs, and asks for 3.01ab. So each leg is at
 * least 2^-12 of the edge, and the angle has a margin far above any rounding in the measures.
 *
 * Chebyshev and Manhattan: a ball is a box along certain axes, so w must lie strictly between u and
 * v on each. The axes are the coordinates, or all their signed sums. */
#include "rips/certificates.h"

#include <math.h>

enum {
    MOST_WITNESSES = 48,
    /* A much closer neighbour is lost in the keys' rounding, and vouches for almost nothing. */
    CLOSEST_WITNESS = 7 * TDF_KEY_OCTAVE
};

static size_t box_axes(const tdf_space *space)
{
    size_t d = space->n_coordinates;
    if (space->metric == TDAFEAT_METRIC_CHEBYSHEV)
        return d <= TDF_MAX_AXES ? d : 0;
    return space->metric == TDAFEAT_METRIC_MANHATTAN && d <= 4 ? (size_t)1 << (d - 1) : 0;
}

tdafeat_status tdf_certifier_init(tdf_certifier *certifier, tdafeat_context *context,
                                  const tdf_dense *dense, size_t max_homology)
{
    const tdf_space *space = dense->space;
    size_t n_axes = space->matrix ? 0 : box_axes(space), n_slots = space->stride;
    /* A flow matches a link from its centre, which need not be the witness. Up to H2 that can only
     * add cells of the top dimension, which no flow meets; above H2 it could add any. */
    bool may_skip_cones = max_homology == 1 || max_homology == 2;
    *certifier = (tdf_certifier){
        .dense = dense,
        .finds_apexes = may_skip_cones && (tdf_space_is_squared(space) || n_axes > 0),
        .finds_members = max_homology <= 1,
        .cone_until = tdf_allocate_zeroed(context, n_slots, sizeof(tdf_time)),
        .inhabited_until = tdf_allocate_zeroed(context, n_slots, sizeof(tdf_time)),
        .witnesses = tdf_allocate(context, n_slots, sizeof(uint32_t)),
        .box = {.n_axes = n_axes,
                .margins = tdf_allocate(context, (n_axes + 1) * n_slots, sizeof(float))},
    };
    if (!certifier->cone_until || !certifier->inhabited_until || !certifier->witnesses ||
        !certifier->box.margins)
        return TDAFEAT_ERR_MEMORY;
    for (size_t axis = 0; axis < n_axes; axis++)
        certifier->box.offsets[axis] = certifier->box.margins + (axis + 1) * n_slots;
    return TDAFEAT_OK;
}

void tdf_certifier_release(tdf_certifier *certifier, tdafeat_context *context)
{
    tdf_release(context, certifier->cone_until);
    tdf_release(context, certifier->inhabited_until);
    tdf_release(context, certifier->witnesses);
    tdf_release(context, certifier->box.margins);
}

static size_t choose_witnesses(tdf_certifier *certifier, uint32_t slot)
{
    const tdf_dense *dense = certifier->dense;
    const uint16_t *row = tdf_dense_row(dense, slot);
    size_t count = dense->space->count, wanted = tdf_min_size(MOST_WITNESSES, 2 + count / 12);
    uint16_t typical = tdf_dense_typical_key(dense, slot);
    uint16_t low = typical > CLOSEST_WITNESS ? typical - CLOSEST_WITNESS : 0;
    unsigned high = low;
    for (unsigned step = 0x4000; step >= TDF_KEY_OCTAVE / 16; step /= 2)
        if (high + step <= TDF_KEY_MAX &&
            dense->kernels->count_in_range(row, count, low, (uint16_t)(high + step)) < wanted)
            high += step;
    high = (unsigned)tdf_min_size(high + TDF_KEY_OCTAVE / 16, TDF_KEY_MAX);
    size_t found =
        dense->kernels->list_in_range(row, count, low, (uint16_t)high, certifier->witnesses);
    return tdf_min_size(found, 2 * wanted);
}

/* Offsets are subtracted in double precision, then scaled to suit a float. The margin is far above
 * the rounding of sums of floats, and above anything that may have underflowed. */
static void look_from(tdf_certifier *certifier, uint32_t slot)
{
    const tdf_space *space = certifier->dense->space;
    const double *point = tdf_space_point(space, slot);
    tdf_box_view *box = &certifier->box;
    size_t count = tdf_dense_blocks(certifier->dense) * TDF_BLOCK;
    double unit = ldexp(1.0, 1023 - (int)(certifier->dense->scale.origin / TDF_KEY_OCTAVE));
    bool sums = space->metric == TDAFEAT_METRIC_MANHATTAN;
    float *restrict margins = box->margins;
    for (size_t v = 0; v < count; v++)
        margins[v] = 0x1p-20F;
    memset(box->offsets[0], 0, box->n_axes * space->stride * sizeof(float));
    for (size_t c = 0; c < space->n_coordinates; c++) {
        const double *column = space->columns + c * space->stride;
        for (size_t axis = sums ? 0 : c; axis < (sums ? box->n_axes : c + 1); axis++) {
            float *restrict offsets = box->offsets[axis];
            double factor = sums && axis >> c & 1 ? -unit : unit;
            for (size_t v = 0; v < count; v++) {
                float offset = (float)((column[v] - point[c]) * factor);
                offsets[v] += offset;
                margins[v] += 0x1p-18F * fabsf(offset);
            }
        }
    }
}

void tdf_certify(tdf_certifier *certifier, uint32_t slot, size_t count)
{
    if (!certifier->finds_apexes && !certifier->finds_members)
        return;
    const tdf_dense *dense = certifier->dense;
    const tdf_kernels *kernels = dense->kernels;
    const uint16_t *row = tdf_dense_row(dense, slot);
    bool by_box = certifier->finds_apexes && certifier->box.n_axes > 0;
    count = tdf_blocks(count) * TDF_BLOCK;
    memset(certifier->cone_until, 0, count * sizeof(tdf_time));
    memset(certifier->inhabited_until, 0, count * sizeof(tdf_time));
    if (by_box)
        look_from(certifier, slot);
    for (size_t i = 0, n_witnesses = choose_witnesses(certifier, slot); i < n_witnesses; i++) {
        uint32_t witness = certifier->witnesses[i];
        const uint16_t *its_row = tdf_dense_row(dense, witness);
        tdf_time until = tdf_graph_leaves(&dense->graph, witness);
        if (by_box)
            kernels->cover_by_box(&certifier->box, witness, count, until, certifier->cone_until);
        else if (certifier->finds_apexes)
            kernels->cover_by_angle(row, its_row, row[witness], count, until,
                                    certifier->cone_until);
        if (certifier->finds_members)
            kernels->cover_by_membership(row, its_row, row[witness], count, until,
                                         certifier->inhabited_until);
    }
}
