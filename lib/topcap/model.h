/* The layout of a TopCap model. */
#ifndef TDF_TOPCAP_MODEL_H
#define TDF_TOPCAP_MODEL_H

#include "topcap/topcap.h"

enum {
    TDF_TOPCAP_FEATURES = 2
};

struct tdafeat_topcap_model {
    tdafeat_context *context;
    tdf_topcap_settings settings;
    size_t rate;
    bool fitted;
    double means[TDF_TOPCAP_FEATURES];
    double scales[TDF_TOPCAP_FEATURES];
    double weights[TDF_TOPCAP_FEATURES];
    double intercept;
};

/* TDAFEAT_ERR_STATE unless the model has coefficients. */
tdafeat_status tdf_topcap_require_fitted(const tdafeat_topcap_model *model);

#endif
