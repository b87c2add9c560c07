/* A WAV or FLAC file as a series: at its own rate, with no times, and a full scale of 1. */
#ifndef CLI_SERIES_SOUND_H
#define CLI_SERIES_SOUND_H

#include "series/series.h"

/* The channels that --column lists, or else the mean of all. */
SeriesFile *sound_read(const char *path, const SeriesOptions *options, GError **error);

#endif
