/* Withdraws from a survey what time, a newcomer or a waiting class has overtaken, and looks again.
 */
#ifndef TDF_RIPS_CHANGES_H
#define TDF_RIPS_CHANGES_H

#include "rips/survey.h"

/* Puts in doubt what expires now. */
tdafeat_status tdf_survey_expire(tdf_survey *survey);

/* Puts in doubt what the point just added to the graph at `slot` may have changed. */
tdafeat_status tdf_survey_admit(tdf_survey *survey, uint32_t slot);

/* Notes that nothing is known about the edges at a slot. */
tdafeat_status tdf_survey_mark_new(tdf_survey *survey, uint32_t slot);

/* Makes every edge within the enclosing radius at least shallowly known. */
tdafeat_status tdf_survey_settle(tdf_survey *survey);

/* Makes the edge in a row of a shallow ledger deeply known. No row of such a ledger moves. */
tdafeat_status tdf_survey_deepen(tdf_survey *survey, tdf_standing standing, size_t place);

/* Lists in survey->rows the rows of a ledger whose `column` is from `low` to `high`. */
tdafeat_status tdf_survey_find_rows(tdf_survey *survey, const tdf_ledger *ledger,
                                    const uint16_t *column, uint16_t low, uint16_t high);

#endif
