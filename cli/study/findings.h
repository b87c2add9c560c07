/* The plain sentences at the top of a study's report, and the words that it uses for things. */
#ifndef CLI_STUDY_FINDINGS_H
#define CLI_STUDY_FINDINGS_H

#include "output/report.h"
#include "study/results.h"

extern const char *const SCORE_LABELS[TDAFEAT_SCORES];

/* Such as "the close price". */
const char *target_label(const Results *results, int target);

/* As the paper writes it, such as "NetF"; a user's name stays as it is. */
const char *family_label(const char *name);

void report_findings(Report *report, const Results *results, int target);

#endif
