/* The Rips diagram of a window that slides over a sequence of points.
 *
 * The slider is a cache and nothing more: a diagram depends on the window's points alone, bit for
 * bit, whatever came before. Pushing only records a point. The work is done when a diagram is asked
 * for, by sliding or from scratch, whichever is cheaper, so strides and warm starts need no special
 * care. Going through one window for many steps before turning to another keeps it in cache. */
#ifndef TDF_RIPS_SLIDER_H
#define TDF_RIPS_SLIDER_H

#include "rips/options.h"

typedef struct tdf_slider tdf_slider;

/* About how many bytes a slider comes to hold on ordinary data; SIZE_MAX if that overflows. */
size_t tdf_slider_memory(const tdf_rips_options *options, size_t window, size_t n_coordinates);

tdafeat_status tdf_slider_new(tdafeat_context *context, const tdf_rips_options *options,
                              size_t window, size_t n_coordinates, tdf_slider **out);
void tdf_slider_free(tdf_slider *slider);

/* About how many steps cost as much as one window from scratch. */
size_t tdf_slider_scratch_cost(const tdf_rips_options *options, size_t window);

/* How far apart the diagrams will be, and how many: at first 1 and SIZE_MAX. It changes only speed.
 */
void tdf_slider_expect(tdf_slider *slider, size_t stride, size_t n_diagrams);

/* Forgets every point. */
void tdf_slider_reset(tdf_slider *slider);

/* Appends a point with finite coordinates; the oldest leaves once the window is full. */
void tdf_slider_push(tdf_slider *slider, const double *point);

/* As a push, for a point that will be retracted before the next one. Use this to peek: retracting
 * an ordinary push after its diagram was asked for makes the next diagram start from scratch. */
void tdf_slider_push_provisional(tdf_slider *slider, const double *point);

/* Takes back the last push, whether or not a diagram was asked for since. Only the last. */
void tdf_slider_retract(tdf_slider *slider);

/* The diagram of the points now in the window (at least one), without edges. After a failure the
 * points are still there, and the call can be repeated. */
tdafeat_status tdf_slider_diagram(tdf_slider *slider, tdafeat_diagram *diagram);

#endif
