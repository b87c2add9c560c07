/* Rips persistence by the textbook: list every simplex, sort them, reduce the boundary matrix.
 * It shares no code and no idea with the engine. */
#ifndef TESTS_RIPS_ORACLE_H
#define TESTS_RIPS_ORACLE_H

#include "rips/options.h"

/* `matrix` is symmetric, with INFINITY for no edge. The noise floor must be given as a number. */
void oracle_diagram(const double *matrix, size_t n_points, const tdf_rips_options *options,
                    tdafeat_diagram *diagram);

/* The full matrix of distances, to be freed. */
double *oracle_distances(const double *points, size_t n_points, size_t n_coordinates,
                         tdafeat_metric metric);

/* What TDAFEAT_NOISE_FLOOR_AUTO stands for. */
double oracle_floor_of_points(const double *points, size_t n_points, size_t n_coordinates);
double oracle_floor_of_matrix(const double *matrix, size_t n_points, double threshold);

#endif
