/** @file
 *  Every module of libtdafeat. The headers of libtdafeat-baselines are included one by one. */
#ifndef TDAFEAT_TDAFEAT_H
#define TDAFEAT_TDAFEAT_H

#include <tdafeat/core.h>
#include <tdafeat/descriptors.h>
#include <tdafeat/distance.h>
#include <tdafeat/embed.h>
#include <tdafeat/features.h>
#include <tdafeat/monitor.h>
#include <tdafeat/rips.h>
#include <tdafeat/sublevel.h>
#include <tdafeat/suggest.h>
#include <tdafeat/topcap.h>
#include <tdafeat/vectorize.h>

#endif
