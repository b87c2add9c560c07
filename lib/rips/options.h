/* What a Rips diagram depends on besides its points. The setters validate, for every handle that
 * offers these options. */
#ifndef TDF_RIPS_OPTIONS_H
#define TDF_RIPS_OPTIONS_H

#include <tdafeat/rips.h>

typedef struct tdf_rips_options {
    size_t max_homology;
    tdafeat_metric metric;
    double threshold;
    size_t field;
    double noise_floor;
} tdf_rips_options;

tdf_rips_options tdf_rips_default_options(void);

tdafeat_status tdf_rips_set_max_homology(tdafeat_context *context, tdf_rips_options *options,
                                         size_t max_homology);
tdafeat_status tdf_rips_set_metric(tdafeat_context *context, tdf_rips_options *options,
                                   tdafeat_metric metric);
tdafeat_status tdf_rips_set_threshold(tdafeat_context *context, tdf_rips_options *options,
                                      double threshold);
tdafeat_status tdf_rips_set_field(tdafeat_context *context, tdf_rips_options *options,
                                  size_t prime);
tdafeat_status tdf_rips_set_noise_floor(tdafeat_context *context, tdf_rips_options *options,
                                        double lifetime);

#endif
