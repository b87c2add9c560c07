#include "study/logistic.h"

#include <float.h>
#include <math.h>

enum {
    FEATURES = 2,
    UNKNOWNS = FEATURES + 1, /* the weights, then the intercept */
    MAX_STEPS = 200,
    MAX_HALVINGS = 60
};

typedef struct problem {
    tdf_examples examples;
    double penalty;
    double means[FEATURES];
    double scales[FEATURES];
} problem;

/* The penalised loss at a point, with its first two derivatives. */
typedef struct iterate {
    double point[UNKNOWNS];
    double loss;
    double gradient[UNKNOWNS];
    double hessian[UNKNOWNS][UNKNOWNS];
} iterate;

/* A column that varies by rounding alone keeps the scale 1, lest its noise become a feature. */
static void standardise(problem *fit, size_t column)
{
    const double *values = fit->examples.features + column;
    double count = (double)fit->examples.count;
    double sum = 0.0;
    for (size_t i = 0; i < fit->examples.count; i++)
        sum += values[i * FEATURES];
    double mean = sum / count;
    double squares = 0.0;
    for (size_t i = 0; i < fit->examples.count; i++)
        squares += (values[i * FEATURES] - mean) * (values[i * FEATURES] - mean);
    double deviation = sqrt(squares / count);
    fit->means[column] = mean;
    fit->scales[column] = deviation <= count * DBL_EPSILON * fabs(mean) ? 1.0 : deviation;
}

static void add_example(const problem *fit, size_t example, iterate *at)
{
    double row[UNKNOWNS] = {[FEATURES] = 1.0};
    for (size_t j = 0; j < FEATURES; j++)
        row[j] = (fit->examples.features[example * FEATURES + j] - fit->means[j]) / fit->scales[j];
    double sign = fit->examples.labels[example] ? 1.0 : -1.0;
    double margin = 0.0;
    for (size_t j = 0; j < UNKNOWNS; j++)
        margin += sign * row[j] * at->point[j];

    /* Written in exp(-|margin|), which cannot overflow. */
    double odds = exp(-fabs(margin));
    double miss = (margin > 0.0 ? odds : 1.0) / (1.0 + odds);
    double curvature = odds / ((1.0 + odds) * (1.0 + odds));
    at->loss += log1p(odds) + (margin > 0.0 ? 0.0 : -margin);
    for (size_t j = 0; j < UNKNOWNS; j++) {
        at->gradient[j] -= sign * miss * row[j];
        for (size_t k = 0; k < UNKNOWNS; k++)
            at->hessian[j][k] += curvature * row[j] * row[k];
    }
}

/* The iterate at `start` - `length` * `direction`. */
static iterate evaluate(const problem *fit, const double *start, const double *direction,
                        double length)
{
    iterate at = {0};
    for (size_t j = 0; j < UNKNOWNS; j++)
        at.point[j] = start[j] - length * direction[j];
    for (size_t j = 0; j < FEATURES; j++) {
        at.loss += 0.5 * fit->penalty * at.point[j] * at.point[j];
        at.gradient[j] = fit->penalty * at.point[j];
        at.hessian[j][j] = fit->penalty;
    }
    for (size_t i = 0; i < fit->examples.count; i++)
        add_example(fit, i, &at);
    return at;
}

/* Solves hessian * direction = gradient, on a copy. The penalty makes the matrix positive definite,
 * so elimination needs no pivoting. An unknown whose pivot is lost to rounding stays put. */
static void newton_direction(iterate at, double *direction)
{
    for (size_t j = 0; j < UNKNOWNS; j++)
        for (size_t row = j + 1; row < UNKNOWNS && at.hessian[j][j] > 0.0; row++) {
            double factor = at.hessian[row][j] / at.hessian[j][j];
            for (size_t k = j; k < UNKNOWNS; k++)
                at.hessian[row][k] -= factor * at.hessian[j][k];
            at.gradient[row] -= factor * at.gradient[j];
        }
    for (size_t j = UNKNOWNS; j-- > 0;) {
        double rest = at.gradient[j];
        for (size_t k = j + 1; k < UNKNOWNS; k++)
            rest -= at.hessian[j][k] * direction[k];
        direction[j] = at.hessian[j][j] > 0.0 ? rest / at.hessian[j][j] : 0.0;
    }
}

/* One damped Newton step. Returns false once the minimum is reached. */
static bool descend(const problem *fit, iterate *at)
{
    double direction[UNKNOWNS];
    newton_direction(*at, direction);
    double expected_gain = 0.0;
    for (size_t j = 0; j < UNKNOWNS; j++)
        expected_gain += at->gradient[j] * direction[j];
    /* This close, rounding hides the gain from the loss, and a whole step finishes the job. */
    if (expected_gain <= 1e-12 * at->loss) {
        *at = evaluate(fit, at->point, direction, 1.0);
        return false;
    }
    for (int halvings = 0; halvings < MAX_HALVINGS; halvings++) {
        iterate next = evaluate(fit, at->point, direction, ldexp(1.0, -halvings));
        if (next.loss < at->loss) {
            *at = next;
            return true;
        }
    }
    return false;
}

tdafeat_status tdf_fit_logistic(tdafeat_context *context, tdf_examples examples, double penalty,
                                tdafeat_topcap_model *model)
{
    problem fit = {.examples = examples, .penalty = penalty};
    for (size_t j = 0; j < FEATURES; j++) {
        standardise(&fit, j);
        if (!isfinite(fit.means[j]) || !isfinite(fit.scales[j]))
            return tdf_fail(context, TDAFEAT_ERR_NOT_FINITE,
                            "the features are too large to standardise");
    }
    const double origin[UNKNOWNS] = {0};
    iterate at = evaluate(&fit, origin, origin, 0.0);
    for (size_t step = 0; descend(&fit, &at); step++) {
        TDF_TRY(tdf_poll(context));
        if (step == MAX_STEPS)
            return tdf_fail(context, TDAFEAT_ERR_DATA,
                            "the fit does not converge; a larger penalty will help");
    }
    return tdafeat_topcap_model_set_coefficients(model, fit.means, fit.scales, at.point,
                                                 at.point[FEATURES]);
}
