/* The public handle. */
#include "rips/inputs.h"

struct tdafeat_rips {
    tdafeat_context *context;
    tdf_rips_options options;
    tdf_landmarks landmarks;
};

tdafeat_status tdafeat_rips_new(tdafeat_context *context, tdafeat_rips **out)
{
    *out = tdf_allocate(context, 1, sizeof **out);
    if (!*out)
        return TDAFEAT_ERR_MEMORY;
    **out = (tdafeat_rips){.context = context, .options = tdf_rips_default_options()};
    return TDAFEAT_OK;
}

void tdafeat_rips_free(tdafeat_rips *rips)
{
    if (rips)
        tdf_release(rips->context, rips);
}

tdafeat_status tdafeat_rips_set_max_homology(tdafeat_rips *rips, size_t max_homology)
{
    return tdf_rips_set_max_homology(rips->context, &rips->options, max_homology);
}

tdafeat_status tdafeat_rips_set_metric(tdafeat_rips *rips, tdafeat_metric metric)
{
    return tdf_rips_set_metric(rips->context, &rips->options, metric);
}

tdafeat_status tdafeat_rips_set_threshold(tdafeat_rips *rips, double threshold)
{
    return tdf_rips_set_threshold(rips->context, &rips->options, threshold);
}

tdafeat_status tdafeat_rips_set_field(tdafeat_rips *rips, size_t prime)
{
    return tdf_rips_set_field(rips->context, &rips->options, prime);
}

tdafeat_status tdafeat_rips_set_noise_floor(tdafeat_rips *rips, double lifetime)
{
    return tdf_rips_set_noise_floor(rips->context, &rips->options, lifetime);
}

tdafeat_status tdafeat_rips_set_landmarks(tdafeat_rips *rips, size_t count)
{
    rips->landmarks.wanted = count;
    return TDAFEAT_OK;
}

double tdafeat_rips_error_bound(const tdafeat_rips *rips)
{
    return 2.0 * rips->landmarks.radius;
}

static tdafeat_status begin(tdafeat_rips *rips, size_t n_points, tdafeat_diagram *diagram)
{
    tdafeat_diagram_clear(diagram);
    rips->landmarks.radius = 0.0;
    if (n_points == 0)
        return tdf_fail(rips->context, TDAFEAT_ERR_TOO_SHORT, "a diagram needs at least one point");
    if (n_points > TDF_MAX_POINTS)
        return tdf_fail(rips->context, TDAFEAT_ERR_ARGUMENT,
                        "%zu points would overflow the point numbers, whose limit is %zu", n_points,
                        (size_t)TDF_MAX_POINTS);
    return TDAFEAT_OK;
}

static tdafeat_status end(tdafeat_rips *rips, size_t n_points, tdafeat_status status,
                          tdafeat_diagram *diagram)
{
    tdf_release(rips->context, rips->landmarks.points);
    rips->landmarks.points = NULL;
    if (status != TDAFEAT_OK)
        tdafeat_diagram_clear(diagram);
    if (status == TDAFEAT_ERR_MEMORY)
        tdf_set_message(rips->context,
                        "%s; the Rips complex of %zu points is too large: try a threshold, "
                        "landmarks or a lower homology dimension",
                        rips->context->message, n_points);
    return status;
}

tdafeat_status tdafeat_rips_points(tdafeat_rips *rips, const double *points, size_t n_points,
                                   size_t n_coordinates, tdafeat_diagram *diagram)
{
    TDF_TRY(begin(rips, n_points, diagram));
    if (n_coordinates == 0)
        return tdf_fail(rips->context, TDAFEAT_ERR_ARGUMENT, "a point needs a coordinate");
    if (tdf_size_product(n_points, n_coordinates) > PTRDIFF_MAX / sizeof(double))
        return tdf_fail(rips->context, TDAFEAT_ERR_ARGUMENT,
                        "the size of %zu points of %zu coordinates overflows", n_points,
                        n_coordinates);
    return end(rips, n_points,
               tdf_points_diagram(rips->context, &rips->options, points, n_points, n_coordinates,
                                  &rips->landmarks, diagram),
               diagram);
}

static tdafeat_status matrix_diagram(tdafeat_rips *rips, const double *matrix, size_t n_points,
                                     bool triangular, tdafeat_diagram *diagram)
{
    TDF_TRY(begin(rips, n_points, diagram));
    if (tdf_size_product(n_points, n_points) > PTRDIFF_MAX / sizeof(double))
        return tdf_fail(rips->context, TDAFEAT_ERR_ARGUMENT,
                        "the size of a matrix of %zu points overflows", n_points);
    return end(rips, n_points,
               tdf_matrix_diagram(rips->context, &rips->options, matrix, n_points, triangular,
                                  &rips->landmarks, diagram),
               diagram);
}

tdafeat_status tdafeat_rips_matrix(tdafeat_rips *rips, const double *matrix, size_t n_points,
                                   tdafeat_diagram *diagram)
{
    return matrix_diagram(rips, matrix, n_points, false, diagram);
}

tdafeat_status tdafeat_rips_lower(tdafeat_rips *rips, const double *lower, size_t n_points,
                                  tdafeat_diagram *diagram)
{
    return matrix_diagram(rips, lower, n_points, true, diagram);
}

tdafeat_status tdafeat_rips_sparse(tdafeat_rips *rips, const size_t *from, const size_t *to,
                                   const double *lengths, size_t n_edges, size_t n_points,
                                   tdafeat_diagram *diagram)
{
    TDF_TRY(begin(rips, n_points, diagram));
    if (rips->landmarks.wanted > 0)
        return tdf_fail(rips->context, TDAFEAT_ERR_ARGUMENT,
                        "landmarks need every distance, which sparse input does not give");
    tdf_input_graph list = {from, to, lengths, n_edges, n_points};
    return end(rips, n_points, tdf_graph_diagram(rips->context, &rips->options, list, diagram),
               diagram);
}
