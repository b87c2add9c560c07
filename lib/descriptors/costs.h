/* What it costs to match a bar. */
#ifndef TDF_DESCRIPTORS_COSTS_H
#define TDF_DESCRIPTORS_COSTS_H

#include "core/diagram.h"
#include "descriptors/elementary.h"

static inline double tdf_gap(tdf_bar a, tdf_bar b)
{
    return tdf_greater(fabs(a.birth - b.birth), fabs(a.death - b.death));
}

static inline double tdf_gap_to_diagonal(tdf_bar bar)
{
    return (bar.death - bar.birth) / 2;
}

/* What a gap costs: (gap / unit)^order. Order 1 has no need of a unit. */
typedef struct tdf_tariff {
    double unit;
    double order;
} tdf_tariff;

static inline double tdf_cost(tdf_tariff tariff, double gap)
{
    if (tariff.order == 1)
        return gap;
    double x = gap / tariff.unit;
    return tariff.order == 2 ? x * x : tdf_power(x, tariff.order);
}

#endif
