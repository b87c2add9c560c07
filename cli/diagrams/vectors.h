/* The vectors of diagrams: their options, their table and their plot. */
#ifndef CLI_DIAGRAMS_VECTORS_H
#define CLI_DIAGRAMS_VECTORS_H

#include "app/context.h"
#include "output/chart.h"

#include <tdafeat/vectorize.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_vectorizer, tdafeat_vectorizer_free)

typedef struct {
    int kind;
    RealList ranges[2]; /* for each tdafeat_axis */
    SizeList sizes;
    size_t layers;
    double power, sigma, threshold;
    const Arguments *arguments;
} VectorOptions;

/* Sets the defaults and adds the options. */
void vector_options_add(VectorOptions *options, Arguments *arguments);

/* Whether a range is left to be fitted. */
gboolean vector_options_need_fit(const VectorOptions *options);

tdafeat_vectorizer *vectorizer_open(const VectorOptions *options, tdafeat_context *context,
                                    GError **error);

/* The same vectoriser as an item of --descriptors. */
char *vectorizer_describe(const VectorOptions *options, const tdafeat_vectorizer *vectorizer);

/* The values of one dimension of one diagram. */
typedef struct {
    tdafeat_vector_kind kind;
    const tdafeat_vectorizer *vectorizer;
    const char *name; /* of the diagram; NULL if there is only one */
    size_t homology;
    const double *values;
} Vector;

void vector_write_header(const Vector *vector, Output *output);
/* A row for each value, with its place on the grid. */
void vector_write(const Vector *vector, Output *output);
void vector_draw(const Vector *vector, Chart *chart);

#endif
