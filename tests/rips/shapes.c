#include "shapes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double TURN = 6.283185307179586;

#define PICK(t, choices) ((choices)[random_below(&(t)->random, COUNT_OF(choices))])

typedef enum shape {
    UNIFORM,
    NORMAL,
    GRID,
    DECIMAL_GRID,
    NEARLY_GRID,
    LINE,
    CIRCLE,
    POLYGON,
    SPHERE,
    TORUS,
    CLUSTERS,
    CROSS,
    TRAJECTORY,
    N_SHAPES
} shape;

static const char *const shape_names[N_SHAPES] = {
    "uniform", "normal", "grid",  "decimal grid", "nearly a grid", "line",      "circle",
    "polygon", "sphere", "torus", "clusters",     "cross",         "trajectory"};

/* What the points of one cloud have in common. */
typedef struct recipe {
    shape kind;
    size_t n_points;
    size_t n_coordinates;
    size_t levels;
    double noise;
} recipe;

typedef struct position {
    size_t point;
    size_t level;
    double angles[2];
} position;

static double on_torus(const position *at, size_t k)
{
    double radius = 1.0 + 0.45 * cos(at->angles[1]);
    if (k < 2)
        return radius * cos(at->angles[0] + (double)k * TURN / 4);
    return k == 2 ? 0.45 * sin(at->angles[1]) : 0.0;
}

static double draw_coordinate(trial *t, const recipe *r, const position *at, size_t k)
{
    double level = (double)random_below(&t->random, r->levels);
    double noise = random_normal(&t->random), quarters = (double)k * TURN / 4;
    switch (r->kind) {
    case UNIFORM:
        return random_uniform(&t->random);
    case GRID:
        return level;
    case DECIMAL_GRID:
        return 0.7 + 0.1 * level;
    case NEARLY_GRID: /* ties that only double precision can break */
        return level + noise * (r->noise > 0.05 ? 1e-8 : 1e-14);
    case LINE:
        return (r->noise > 0.05 ? at->angles[0] : (double)at->level) * (double)(k + 1);
    case CIRCLE:
        return cos(at->angles[0] + quarters) + r->noise * noise;
    case POLYGON:
        return cos(TURN * (double)at->point / (double)r->n_points + quarters);
    case TORUS:
        return on_torus(at, k) + r->noise * noise;
    case CLUSTERS:
        return (double)(at->level >> (k % 3) & 1) + noise * pow(10.0, -(double)(at->level % 7));
    case CROSS: /* the corners of a cross-polytope, a sphere of high dimension with few points */
        return (at->point / 2 % r->n_coordinates == k ? (at->point % 2 ? -1.0 : 1.0) : 0.0) +
               r->noise * noise;
    default:
        return noise;
    }
}

static void draw_point(trial *t, const recipe *r, size_t i, double *point)
{
    position at = {i, random_below(&t->random, 24), {0, 0}};
    at.angles[0] = TURN * random_uniform(&t->random);
    at.angles[1] = TURN * random_uniform(&t->random);
    double squares = 0.0;
    for (size_t k = 0; k < r->n_coordinates; k++) {
        point[k] = draw_coordinate(t, r, &at, k);
        squares += point[k] * point[k];
    }
    for (size_t k = 0; r->kind == SPHERE && k < r->n_coordinates; k++)
        point[k] /= sqrt(squares);
}

static double *follow_recipe(trial *t, const recipe *r)
{
    double *points = zeroed(r->n_points * r->n_coordinates, sizeof(double));
    describe(t, "%s, %zu points of %zu; ", shape_names[r->kind], r->n_points, r->n_coordinates);
    for (size_t i = 0; i < r->n_points; i++)
        draw_point(t, r, i, points + i * r->n_coordinates);
    return points;
}

static void move_and_scale(trial *t, double *values, size_t count)
{
    static const double scales[] = {1e-200, 1e-160, 1e-100, 1e-40, 1e-22, 1e-10,
                                    1e10,   1e19,   1e40,   1e100, 1e154, 1e200};
    static const double offsets[] = {1e4, -1e9, 1e15};
    double scale = one_in(t, 4) ? PICK(t, scales) : 1.0;
    double offset = one_in(t, 6) ? PICK(t, offsets) : 0.0;
    describe(t, "offset %g, scale %g; ", offset, scale);
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] + offset) * scale;
}

double *draw_cloud(trial *t, size_t n_points, size_t n_coordinates)
{
    static const double noises[] = {0.0, 0.01, 0.1, 0.2};
    recipe r = {(shape)random_below(&t->random, N_SHAPES), n_points, n_coordinates, 0, 0.0};
    if (r.kind == TRAJECTORY)
        return draw_trajectory(t, n_points, n_coordinates);
    r.levels = draw_between(t, 2, 7);
    r.noise = PICK(t, noises);
    double *points = follow_recipe(t, &r);
    for (size_t copies = one_in(t, 5) ? n_points / 3 + 1 : 0; copies; copies--) {
        double *copy = points + random_below(&t->random, n_points) * n_coordinates;
        memmove(copy, points + random_below(&t->random, n_points) * n_coordinates,
                n_coordinates * sizeof(double));
    }
    move_and_scale(t, points, n_points * n_coordinates);
    return points;
}

double *draw_generic_cloud(trial *t, size_t n_points, size_t n_coordinates)
{
    return follow_recipe(t, &(recipe){NORMAL, n_points, n_coordinates, 1, 0.0});
}

typedef enum signal_kind {
    NOISE,
    HEAVY_TAILS,
    CLIPPED,
    WALK,
    SINE,
    REPEATING_SINE,
    NOISY_SINE,
    TWO_SINES,
    TICKS,
    TICK_WALK,
    FLAT,
    JUMPS,
    DRIFTING_SCALE,
    N_SIGNALS
} signal_kind;

static const char *const signal_names[N_SIGNALS] = {
    "noise",     "heavy tails", "clipped",   "walk", "sine",  "repeating sine", "noisy sine",
    "two sines", "ticks",       "tick walk", "flat", "jumps", "drifting scale"};

static double draw_sample(trial *t, signal_kind kind, size_t i, double period, double last)
{
    double noise = random_normal(&t->random), phase = TURN * (double)i / period;
    switch (kind) {
    case HEAVY_TAILS:
        return noise / (0.02 + random_uniform(&t->random));
    case CLIPPED:
        return fmax(-1.0, fmin(1.0, noise));
    case WALK:
        return last + noise;
    case SINE:
        return sin(phase);
    case REPEATING_SINE:
        return sin(TURN * fmod((double)i, floor(period)) / floor(period));
    case NOISY_SINE:
        return sin(phase) + 0.1 * noise;
    case TWO_SINES:
        return sin(phase) + 0.7 * sin(phase * sqrt(5.0));
    case TICKS:
        return round(1.3 * noise);
    case TICK_WALK:
        return last + 0.01 * round(noise);
    case FLAT:
        return one_in(t, 25) ? noise : last;
    case JUMPS:
        return last + noise * (one_in(t, 40) ? 1e4 : 1.0);
    case DRIFTING_SCALE:
        return noise * pow(10.0, 30.0 * sin(phase / 25));
    default:
        return noise;
    }
}

double *draw_trajectory(trial *t, size_t n_points, size_t n_coordinates)
{
    double period = 8.0 + 90.0 * random_uniform(&t->random);
    size_t delay = one_in(t, 2) ? (size_t)(period / 4) : draw_between(t, 1, 7);
    size_t length = n_points + (n_coordinates - 1) * delay;
    bool changes = one_in(t, 3);
    signal_kind kind = (signal_kind)random_below(&t->random, N_SIGNALS);
    describe(t, "%s%s, %zu points of %zu; ", signal_names[kind], changes ? " and others" : "",
             n_points, n_coordinates);
    double *series = zeroed(length, sizeof(double));
    for (size_t i = 0; i < length; i++) {
        if (changes && one_in(t, 60))
            kind = (signal_kind)random_below(&t->random, N_SIGNALS);
        series[i] = draw_sample(t, kind, i, period, i ? series[i - 1] : 0.0);
    }
    move_and_scale(t, series, length);
    double *points = zeroed(n_points * n_coordinates, sizeof(double));
    for (size_t i = 0; i < n_points; i++)
        for (size_t k = 0; k < n_coordinates; k++)
            points[i * n_coordinates + k] = series[i + k * delay];
    free(series);
    return points;
}

double *draw_matrix(trial *t, size_t n_points, double density)
{
    static const double level_counts[] = {1, 2, 3, 5, 20, 1e9, 1e9, 1e9};
    static const double steps[] = {1, 1, 1, 0.1, 1e-200, 1e200};
    double levels = PICK(t, level_counts), step = PICK(t, steps);
    /* From 0 some edges have no length; from 1e12 all lengths round to nearly the same float. */
    double least = one_in(t, 3) ? 0.0 : (one_in(t, 5) ? 1e12 : 1.0);
    bool antipodes = one_in(t, 3); /* long edges between pairs make spheres of high dimension */
    describe(t, "matrix of %zu, %g levels from %g, step %g, density %.2f; ", n_points, levels,
             least, step, density);
    double *matrix = zeroed(n_points * n_points, sizeof(double));
    for (size_t i = 0; i < n_points; i++)
        for (size_t j = 0; j < i; j++) {
            double level = floor(levels * random_uniform(&t->random));
            level += antipodes && i / 2 == j / 2 ? levels : 0.0;
            matrix[i * n_points + j] = matrix[j * n_points + i] =
                random_uniform(&t->random) < density ? (least + level) * step : INFINITY;
        }
    return matrix;
}

size_t draw_n_coordinates(trial *t)
{
    return one_in(t, 3) ? draw_between(t, 1, 20) : draw_between(t, 2, 4);
}

double *lower_triangle(const double *matrix, size_t n_points)
{
    double *lower = zeroed(n_points * n_points / 2, sizeof(double));
    for (size_t i = 1; i < n_points; i++)
        memcpy(lower + i * (i - 1) / 2, matrix + i * n_points, i * sizeof(double));
    return lower;
}

static void insert_edge_anywhere(trial *t, graph *edges, size_t from, size_t to, double length)
{
    size_t last = edges->n_edges++, place = random_below(&t->random, edges->n_edges);
    bool reversed = one_in(t, 2);
    edges->from[last] = edges->from[place];
    edges->to[last] = edges->to[place];
    edges->lengths[last] = edges->lengths[place];
    edges->from[place] = reversed ? to : from;
    edges->to[place] = reversed ? from : to;
    edges->lengths[place] = length;
}

graph draw_edge_list(trial *t, const double *matrix, size_t n_points, const size_t *names)
{
    size_t room = n_points * (n_points + 1);
    graph edges = {zeroed(room, sizeof(size_t)), zeroed(room, sizeof(size_t)),
                   zeroed(room, sizeof(double)), 0};
    for (size_t i = 0; i < n_points; i++)
        for (size_t j = 0; j <= i; j++) {
            double length = matrix[i * n_points + j];
            size_t copies = (size_t)(i != j && isfinite(length)) + one_in(t, 10);
            for (; copies; copies--)
                insert_edge_anywhere(t, &edges, names ? names[i] : i, names ? names[j] : j, length);
        }
    return edges;
}

void graph_free(graph *edges)
{
    free(edges->from);
    free(edges->to);
    free(edges->lengths);
}
