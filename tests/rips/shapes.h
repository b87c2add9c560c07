/* Inputs of every kind that has tripped an engine. Each is drawn from the trial's seed, is added to
 * its description, and is to be freed. */
#ifndef TESTS_RIPS_SHAPES_H
#define TESTS_RIPS_SHAPES_H

#include "trials.h"

/* Points of any shape, scale and offset. */
double *draw_cloud(trial *t, size_t n_points, size_t n_coordinates);

/* Normal points, so that no two distances are equal. */
double *draw_generic_cloud(trial *t, size_t n_points, size_t n_coordinates);

/* The delay embedding of a series of any kind. */
double *draw_trajectory(trial *t, size_t n_points, size_t n_coordinates);

/* A symmetric matrix that is no metric; each edge is present with probability `density`. */
double *draw_matrix(trial *t, size_t n_points, double density);

/* Mostly 2 to 4, and up to 20. */
size_t draw_n_coordinates(trial *t);

/* The entries below the diagonal. */
double *lower_triangle(const double *matrix, size_t n_points);

/* The edges of a matrix. */
typedef struct graph {
    size_t *from;
    size_t *to;
    double *lengths;
    size_t n_edges;
} graph;

/* In any order and direction, some twice, and with point i renamed `names[i]` if there are any. */
graph draw_edge_list(trial *t, const double *matrix, size_t n_points, const size_t *names);
void graph_free(graph *edges);

#endif
