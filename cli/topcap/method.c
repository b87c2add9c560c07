#include "topcap/method.h"

#include "app/error.h"

enum {
    MAX_RATE = 1000000
};

void method_options_add_rate(MethodOptions *options, Arguments *arguments)
{
    options->arguments = arguments;
    ARGUMENTS_ADD(arguments, option_size("rate", &options->rate, "HZ",
                                         "Resample audio to this rate; 0 keeps its own (16000)"));
}

void method_options_add_steps(MethodOptions *options, Arguments *arguments)
{
    method_options_add_rate(options, arguments);
    ARGUMENTS_ADD(
        arguments,
        option_choice("trim", &options->trim, "signed|absolute|none",
                      "Keep the span of the samples above the threshold (signed)"),
        option_real("trim-threshold", &options->trim_threshold, "LEVEL",
                    "Of a full scale of 1 (0.03)"),
        option_size("min-samples", &options->min_samples, "N",
                    "Reject a phone with fewer after trimming (501; 500 untrimmed)"),
        option_size("max-samples", &options->max_samples, "N", "Reject one with more (500000)"),
        option_choice("peak", &options->peak, "highest|first",
                      "The peak of the autocorrelation that is the period (highest)"),
        option_real("cycles", &options->cycles, "C", "Periods that a point spans (6)"),
        option_size("dimension", &options->dimension, "D", "Coordinates of a point (100)"),
        option_size("skip", &options->skip, "N", "Samples from one point to the next (5)"),
        option_flag("circular", &options->circular, "Wrap coordinates around the phone's end"));
}

void method_options_add(MethodOptions *options, Arguments *arguments)
{
    method_options_add_steps(options, arguments);
    ARGUMENTS_ADD(
        arguments,
        option_size("delay", &options->delay, "N", "Fix the delay (cycles * period / dimension)"),
        option_flag("no-fallback", &options->no_fallback, "Never shorten the delay to fit a phone"),
        option_size("min-points", &options->min_points, "N", "Reject a cloud with fewer (40)"),
        option_size("max-points", &options->max_points, "N", "Reject one with more (10000)"));
}

static gboolean apply(tdafeat_context *context, const MethodOptions *options,
                      tdafeat_topcap *topcap, GError **error)
{
#define APPLY(option, setting, value)                                                              \
    (!arguments_given(options->arguments, option) ||                                               \
     check(context, tdafeat_topcap_set_##setting(topcap, value), error))
    return APPLY("trim", trimming, options->trim) &&
           APPLY("trim-threshold", trim_threshold, options->trim_threshold) &&
           APPLY("min-samples", min_samples, options->min_samples) &&
           APPLY("max-samples", max_samples, options->max_samples) &&
           APPLY("peak", peak, options->peak) && APPLY("cycles", cycles, options->cycles) &&
           APPLY("dimension", dimension, options->dimension) &&
           APPLY("skip", skip, options->skip) && APPLY("circular", circular, options->circular) &&
           APPLY("delay", delay, options->delay) &&
           APPLY("no-fallback", fallback, !options->no_fallback) &&
           APPLY("min-points", min_points, options->min_points) &&
           APPLY("max-points", max_points, options->max_points);
#undef APPLY
}

tdafeat_topcap_model *method_open(tdafeat_context *context, const MethodOptions *options,
                                  GError **error)
{
    if (options->rate > MAX_RATE) {
        fail_usage(error, "--rate must be at most %d", MAX_RATE);
        return NULL;
    }
    g_autoptr(tdafeat_topcap_model) method = NULL;
    g_autoptr(tdafeat_topcap) topcap = NULL;
    if (!check(context, tdafeat_topcap_model_new(context, &method), error) ||
        !check(context, tdafeat_topcap_new(context, &topcap), error) ||
        !apply(context, options, topcap, error))
        return NULL;
    gboolean chosen = arguments_given(options->arguments, "rate");
    tdafeat_topcap_model_set_settings(method, topcap,
                                      chosen ? options->rate : tdafeat_topcap_model_rate(method));
    return g_steal_pointer(&method);
}

tdafeat_topcap *method_new_handle(tdafeat_context *context, const tdafeat_topcap_model *method,
                                  GError **error)
{
    tdafeat_topcap *topcap = NULL;
    if (check(context, tdafeat_topcap_new(context, &topcap), error))
        tdafeat_topcap_model_configure(method, topcap);
    return topcap;
}
