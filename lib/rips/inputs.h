/* One diagram from each kind of input: checks it, hands it to the engine, and finishes the bars. */
#ifndef TDF_RIPS_INPUTS_H
#define TDF_RIPS_INPUTS_H

#include "rips/landmarks.h"
#include "rips/options.h"

/* Two entries for one pair may differ by this share of the largest, as files round them. */
#define TDF_ASYMMETRY_ALLOWED 1e-4

/* Vertices are numbered in 32 bits. */
#define TDF_MAX_POINTS (UINT32_MAX - 1)

tdafeat_status tdf_points_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                  const double *points, size_t n_points, size_t n_coordinates,
                                  tdf_landmarks *landmarks, tdafeat_diagram *diagram);

tdafeat_status tdf_matrix_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                  const double *matrix, size_t n_points, bool triangular,
                                  tdf_landmarks *landmarks, tdafeat_diagram *diagram);

typedef struct tdf_edge_list {
    const size_t *from;
    const size_t *to;
    const double *lengths;
    size_t n_edges;
    size_t n_points;
} tdf_edge_list;

tdafeat_status tdf_edge_list_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                     tdf_edge_list list, tdafeat_diagram *diagram);

#endif
