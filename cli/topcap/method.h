/* The options that set how a phone becomes features. They travel inside a model. */
#ifndef CLI_TOPCAP_METHOD_H
#define CLI_TOPCAP_METHOD_H

#include "app/arguments.h"

#include <tdafeat/topcap.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_topcap, tdafeat_topcap_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_topcap_model, tdafeat_topcap_model_free)

/* Only the options that were given are applied, so the defaults stay the library's. */
typedef struct {
    const Arguments *arguments;
    size_t rate, min_samples, max_samples, dimension, delay, skip, min_points, max_points;
    double trim_threshold, cycles;
    int trim, peak;
    gboolean no_fallback, circular;
} MethodOptions;

/* --rate alone. */
void method_options_add_rate(MethodOptions *options, Arguments *arguments);
/* Those that also suit a study of the embedding: the rate, trimming, period and cloud. */
void method_options_add_steps(MethodOptions *options, Arguments *arguments);
/* All of them. */
void method_options_add(MethodOptions *options, Arguments *arguments);

/* A model that has the chosen settings, and no coefficients yet. */
tdafeat_topcap_model *method_open(tdafeat_context *context, const MethodOptions *options,
                                  GError **error);

/* A handle with the model's settings. The context need not be the model's. */
tdafeat_topcap *method_new_handle(tdafeat_context *context, const tdafeat_topcap_model *method,
                                  GError **error);

#endif
