#include "topcap/correlation.h"

#include <string.h>

#if defined(__AVX512F__)
#define WIDTH 8
#elif defined(__AVX2__)
#define WIDTH 4
#else
#define WIDTH 2
#endif

typedef double vector __attribute__((vector_size(WIDTH * sizeof(double))));

/* Term i goes to lane i mod LANES whatever the width, so every build gives the same bits. */
enum {
    LANES = 8,
    PARTS = LANES / WIDTH
};

static vector load(const double *values)
{
    vector loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

static double add_lanes(const vector *parts)
{
    double x[LANES];
    memcpy(x, parts, sizeof x);
    return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
}

/* Both sums take their terms in one order, so equal stretches give exactly 1, and the multiples of
 * an exact period tie. Running sums of squares would be cheaper, but would break those ties. */
double TDF_THIS_ISA(tdf_correlation)(const double *a, const double *b, size_t count)
{
    vector products[PARTS] = {0};
    vector squares[PARTS] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t part = 0; part < PARTS; part++) {
            vector x = load(a + i + part * WIDTH), y = load(b + i + part * WIDTH);
            products[part] += x * y;
            squares[part] += x * x + y * y;
        }
    double product = add_lanes(products);
    double square = add_lanes(squares);
    for (; i < count; i++) {
        product += a[i] * b[i];
        square += a[i] * a[i] + b[i] * b[i];
    }
    return square > 0.0 ? 2.0 * product / square : 0.0;
}
