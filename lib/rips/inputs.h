/* One diagram from each kind of input: checks it, hands it to the engine, and finishes the bars. */
#ifndef TDF_RIPS_INPUTS_H
#define TDF_RIPS_INPUTS_H

#include "rips/landmarks.h"
#include "rips/options.h"

/* Vertices are numbered in 32 bits. */
#define TDF_MAX_POINTS (UINT32_MAX - 1)

tdafeat_status tdf_points_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                  const double *points, size_t n_points, size_t n_coordinates,
                                  tdf_landmarks *landmarks, tdafeat_diagram *diagram);

tdafeat_status tdf_matrix_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                  const double *matrix, size_t n_points, bool triangular,
                                  tdf_landmarks *landmarks, tdafeat_diagram *diagram);

typedef struct tdf_input_graph {
    const size_t *from;
    const size_t *to;
    const double *lengths;
    size_t n_edges;
    size_t n_points;
} tdf_input_graph;

tdafeat_status tdf_graph_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                 tdf_input_graph list, tdafeat_diagram *diagram);

#endif
