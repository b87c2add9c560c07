/* A fitted logistic model, and its predictions. */
#include "topcap/model.h"

#include <math.h>
#include <string.h>

tdafeat_status tdafeat_topcap_model_new(tdafeat_context *context, tdafeat_topcap_model **out)
{
    *out = tdf_allocate(context, 1, sizeof **out);
    if (!*out)
        return TDAFEAT_ERR_MEMORY;
    **out = (tdafeat_topcap_model){
        .context = context, .settings = tdf_topcap_default_settings(), .rate = 16000};
    return TDAFEAT_OK;
}

void tdafeat_topcap_model_free(tdafeat_topcap_model *model)
{
    if (model)
        tdf_release(model->context, model);
}

tdafeat_status tdf_topcap_require_fitted(const tdafeat_topcap_model *model)
{
    if (!model->fitted)
        return tdf_fail(model->context, TDAFEAT_ERR_STATE,
                        "the model has been neither fitted nor loaded");
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_topcap_model_set_coefficients(tdafeat_topcap_model *model,
                                                     const double *means, const double *scales,
                                                     const double *weights, double intercept)
{
    bool valid = isfinite(intercept);
    for (size_t i = 0; i < TDF_TOPCAP_FEATURES; i++)
        valid = valid && isfinite(means[i]) && isfinite(weights[i]) && isfinite(scales[i]) &&
                scales[i] > 0.0;
    if (!valid)
        return tdf_fail(model->context, TDAFEAT_ERR_ARGUMENT,
                        "coefficients must be finite, and scales positive");
    memmove(model->means, means, sizeof model->means);
    memmove(model->scales, scales, sizeof model->scales);
    memmove(model->weights, weights, sizeof model->weights);
    model->intercept = intercept;
    model->fitted = true;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_topcap_model_coefficients(const tdafeat_topcap_model *model, double *means,
                                                 double *scales, double *weights, double *intercept)
{
    TDF_TRY(tdf_topcap_require_fitted(model));
    memcpy(means, model->means, sizeof model->means);
    memcpy(scales, model->scales, sizeof model->scales);
    memcpy(weights, model->weights, sizeof model->weights);
    *intercept = model->intercept;
    return TDAFEAT_OK;
}

void tdafeat_topcap_model_set_settings(tdafeat_topcap_model *model, const tdafeat_topcap *topcap,
                                       size_t rate)
{
    model->settings = topcap->settings;
    model->rate = rate;
}

void tdafeat_topcap_model_configure(const tdafeat_topcap_model *model, tdafeat_topcap *topcap)
{
    topcap->settings = model->settings;
}

size_t tdafeat_topcap_model_rate(const tdafeat_topcap_model *model)
{
    return model->rate;
}

static double log_odds(const tdafeat_topcap_model *model, const double *features)
{
    double sum = model->intercept;
    for (size_t i = 0; i < TDF_TOPCAP_FEATURES; i++)
        sum += model->weights[i] * ((features[i] - model->means[i]) / model->scales[i]);
    return sum;
}

tdafeat_status tdafeat_topcap_model_predict(const tdafeat_topcap_model *model,
                                            const double *features, size_t n_phones,
                                            double *probabilities)
{
    TDF_TRY(tdf_topcap_require_fitted(model));
    for (size_t i = 0; i < n_phones; i++) {
        const double *pair = features + i * TDF_TOPCAP_FEATURES;
        bool rejected = isnan(pair[0]) || isnan(pair[1]);
        double odds = log_odds(model, pair);
        if (!rejected && !isfinite(odds))
            return tdf_fail(model->context, TDAFEAT_ERR_NOT_FINITE,
                            "the features of phone %zu are infinite or too large for the model", i);
        probabilities[i] = rejected ? NAN : 1.0 / (1.0 + exp(-odds));
    }
    return TDAFEAT_OK;
}
