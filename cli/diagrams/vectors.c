#include "diagrams/vectors.h"

#include "app/error.h"
#include "output/csv.h"
#include "text/numbers.h"

#include <math.h>

static const struct {
    const char *name, *header;
} kinds[] = {
    [TDAFEAT_VECTOR_BETTI] = {"betti", "dimension,t,value"},
    [TDAFEAT_VECTOR_LANDSCAPE] = {"landscape", "dimension,layer,t,value"},
    [TDAFEAT_VECTOR_SILHOUETTE] = {"silhouette", "dimension,t,value"},
    [TDAFEAT_VECTOR_IMAGE] = {"image", "dimension,birth,lifetime,value"},
};

void vector_options_add(VectorOptions *o, Arguments *arguments)
{
    *o = (VectorOptions){.threshold = INFINITY, .arguments = arguments};
    ARGUMENTS_ADD(
        arguments,
        option_choice("kind", &o->kind, "betti|landscape|silhouette|image", "What to sample"),
        option_reals("range", &o->ranges[TDAFEAT_AXIS_SCALE], "START,STOP",
                     "The first and last t of a curve, or birth of an image (fitted)"),
        option_reals("lifetime-range", &o->ranges[TDAFEAT_AXIS_LIFETIME], "START,STOP",
                     "The first and last lifetime of an image (fitted)"),
        option_sizes("size", &o->sizes, "N[,M]",
                     "Grid points (100); for an image, births and lifetimes (20)"),
        option_size("layers", &o->layers, "K", "Layers of a landscape (5)"),
        option_real("power", &o->power, "P",
                    "Weigh bars by lifetime^P in a silhouette or image; 0 for alike (1)"),
        option_real("sigma", &o->sigma, "SD", "The blur of an image (the larger grid step)"),
        option_real("threshold", &o->threshold, "LENGTH",
                    "End infinite bars here, but for the oldest of H0 (none: they count only in "
                    "Betti curves and counts)"));
}

gboolean vector_options_need_fit(const VectorOptions *o)
{
    return o->ranges[TDAFEAT_AXIS_SCALE].count == 0 ||
           (o->kind == TDAFEAT_VECTOR_IMAGE && o->ranges[TDAFEAT_AXIS_LIFETIME].count == 0);
}

static gboolean set_axis(tdafeat_vectorizer *vectorizer, const VectorOptions *o, tdafeat_axis axis,
                         tdafeat_context *context, GError **error)
{
    RealList range = o->ranges[axis];
    if (range.count != 0 && range.count != 2)
        return fail_usage(error, "a range is two numbers, START,STOP");
    if (o->sizes.count > 2)
        return fail_usage(error, "--size is one number, or two for an image");
    gboolean sized =
        o->sizes.count > (size_t)axis || (o->sizes.count && o->kind == TDAFEAT_VECTOR_IMAGE);
    size_t size = sized ? o->sizes.items[MIN((size_t)axis, o->sizes.count - 1)] : 0;
    return (!sized || check(context, tdafeat_vectorizer_set_size(vectorizer, axis, size), error)) &&
           (range.count == 0 ||
            check(context,
                  tdafeat_vectorizer_set_range(vectorizer, axis, range.items[0], range.items[1]),
                  error));
}

tdafeat_vectorizer *vectorizer_open(const VectorOptions *o, tdafeat_context *context,
                                    GError **error)
{
    enum {
        MOST_VALUES = 100000000
    };
    g_autoptr(tdafeat_vectorizer) v = NULL;
    gboolean ok =
        check(context, tdafeat_vectorizer_new(context, (tdafeat_vector_kind)o->kind, &v), error) &&
        set_axis(v, o, TDAFEAT_AXIS_SCALE, context, error) &&
        set_axis(v, o, TDAFEAT_AXIS_LIFETIME, context, error) &&
        (!arguments_given(o->arguments, "layers") ||
         check(context, tdafeat_vectorizer_set_layers(v, o->layers), error)) &&
        (!arguments_given(o->arguments, "power") ||
         check(context, tdafeat_vectorizer_set_power(v, o->power), error)) &&
        (!arguments_given(o->arguments, "sigma") ||
         check(context, tdafeat_vectorizer_set_sigma(v, o->sigma), error)) &&
        check(context, tdafeat_vectorizer_set_threshold(v, o->threshold), error) &&
        (tdafeat_vectorizer_length(v) <= MOST_VALUES ||
         fail_usage(error, "a vector of %zu values is over the limit of %d",
                    tdafeat_vectorizer_length(v), MOST_VALUES));
    return ok ? g_steal_pointer(&v) : NULL;
}

/* A vector as rows of points. */
typedef struct {
    const double *points, *lifetimes; /* the latter is NULL but for an image */
    size_t n_points, n_rows;
} Shape;

static Shape shape_of(const tdafeat_vectorizer *vectorizer)
{
    Shape shape = {0};
    shape.points = tdafeat_vectorizer_grid(vectorizer, TDAFEAT_AXIS_SCALE, &shape.n_points);
    shape.lifetimes = tdafeat_vectorizer_grid(vectorizer, TDAFEAT_AXIS_LIFETIME, &shape.n_rows);
    shape.n_rows = tdafeat_vectorizer_length(vectorizer) / shape.n_points;
    return shape;
}

static void append_parameter(GString *text, const char *prefix, double value)
{
    char number[NUMBER_TEXT_SIZE];
    g_string_append(text, prefix);
    g_string_append_len(text, number, number_format(number, value) - number);
}

char *vectorizer_describe(const VectorOptions *o, const tdafeat_vectorizer *vectorizer)
{
    Shape shape = shape_of(vectorizer);
    GString *text = g_string_new(kinds[o->kind].name);
    append_parameter(text, ":", shape.points[0]);
    append_parameter(text, ":", shape.points[shape.n_points - 1]);
    if (shape.lifetimes) {
        append_parameter(text, ":", shape.lifetimes[0]);
        append_parameter(text, ":", shape.lifetimes[shape.n_rows - 1]);
    }
    g_string_append_printf(text, ":size=%zu", shape.n_points);
    if (shape.lifetimes && shape.n_rows != shape.n_points)
        g_string_append_printf(text, ":lifetime_size=%zu", shape.n_rows);
    if (arguments_given(o->arguments, "layers"))
        g_string_append_printf(text, ":layers=%zu", o->layers);
    if (arguments_given(o->arguments, "power"))
        append_parameter(text, ":power=", o->power);
    if (arguments_given(o->arguments, "sigma"))
        append_parameter(text, ":sigma=", o->sigma);
    return g_string_free(text, FALSE);
}

void vector_write_header(const Vector *vector, Output *output)
{
    if (vector->name)
        csv_text(output, "diagram");
    csv_header(output, kinds[vector->kind].header);
}

void vector_write(const Vector *vector, Output *output)
{
    Shape shape = shape_of(vector->vectorizer);
    for (size_t row = 0; row < shape.n_rows; row++)
        for (size_t point = 0; point < shape.n_points; point++) {
            if (vector->name)
                csv_text(output, vector->name);
            csv_size(output, vector->homology);
            if (vector->kind == TDAFEAT_VECTOR_LANDSCAPE)
                csv_size(output, row + 1);
            csv_number(output, shape.points[point]);
            if (shape.lifetimes)
                csv_number(output, shape.lifetimes[row]);
            csv_number(output, vector->values[row * shape.n_points + point]);
            csv_end_row(output);
        }
}

void vector_draw(const Vector *vector, Chart *chart)
{
    enum {
        MOST_LAYERS = 8
    };
    Shape shape = shape_of(vector->vectorizer);
    g_autofree char *title =
        g_strdup_printf("H%zu %s%s%s", vector->homology, kinds[vector->kind].name,
                        vector->name ? " of " : "", vector->name ? vector->name : "");
    if (shape.lifetimes) {
        /* Each cell is centred on its grid point. */
        const double *x = shape.points, *y = shape.lifetimes;
        double dx = (x[1] - x[0]) / 2, dy = (y[1] - y[0]) / 2;
        panel_image(
            chart_add_panel(chart, title, "birth", "lifetime"), vector->values, shape.n_rows,
            shape.n_points,
            (double[]){x[0] - dx, y[0] - dy, x[shape.n_points - 1] + dx, y[shape.n_rows - 1] + dy});
        return;
    }
    Panel *panel = chart_add_panel(chart, title, "t", NULL);
    for (size_t row = 0; row < MIN(shape.n_rows, MOST_LAYERS); row++) {
        g_autofree char *label = shape.n_rows > 1 ? g_strdup_printf("layer %zu", row + 1) : NULL;
        panel_line(panel, (Pen){.label = label, .colour = (int)row}, shape.points,
                   vector->values + row * shape.n_points, shape.n_points);
    }
}
