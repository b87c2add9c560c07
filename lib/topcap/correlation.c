#include "topcap/correlation.h"

#define JOIN(name, isa) name##_##isa
#define WITH_ISA(name, isa) JOIN(name, isa)

/* Term i goes to lane i mod LANES whatever the vector width, so every build gives the same bits. */
enum {
    LANES = 16
};

/* Both sums take their terms in one order, so equal stretches give exactly 1, and the multiples of
 * an exact period tie. Running sums of squares would be cheaper, but would break those ties. */
double WITH_ISA(tdf_correlation, TDF_ISA)(const double *a, const double *b, size_t count)
{
    double products[LANES] = {0};
    double squares[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++) {
            products[lane] += a[i + lane] * b[i + lane];
            squares[lane] += a[i + lane] * a[i + lane] + b[i + lane] * b[i + lane];
        }
    double product = 0.0;
    double square = 0.0;
    for (; i < count; i++) {
        product += a[i] * b[i];
        square += a[i] * a[i] + b[i] * b[i];
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        product += products[lane];
        square += squares[lane];
    }
    return square > 0.0 ? 2.0 * product / square : 0.0;
}
