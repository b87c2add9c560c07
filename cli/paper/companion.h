/* Loading GSL and OpenBLAS takes longer than many whole commands, so `tdafeat` does not link them.
 * Its companion `tdafeat-study` is the same program with libtdafeat-baselines and the files of this
 * folder. `tdafeat` has handover.c in their place, which runs the command again in the companion.
 */
#ifndef CLI_PAPER_COMPANION_H
#define CLI_PAPER_COMPANION_H

#include "series/series.h"

#include <tdafeat/core.h>

/* main() gives its arguments, before anything parses them. */
void companion_remember(char **argv);

/* Returns TRUE in the companion only; `tdafeat` becomes the companion, or fails. The command starts
 * again, so call this before reading or writing anything. */
gboolean companion_require(GError **error);

/* --prepare paper: replaces each series by its working signal, and notes what that took. Samples
 * before the signal become missing, so that they keep their indices, and those after it are cut. */
gboolean paper_prepare_file(tdafeat_context *context, SeriesFile *file, GError **error);

#endif
