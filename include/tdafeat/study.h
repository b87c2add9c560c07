/** @file
 *  The multiscale paper's comparison. This header brings in the whole `study` module of
 *  libtdafeat-baselines. */
#ifndef TDAFEAT_STUDY_H
#define TDAFEAT_STUDY_H

#include <tdafeat/baselines.h>
#include <tdafeat/preprocess.h>
#include <tdafeat/scores.h>

#endif
