/* Trials that take any bytes, so that both the seeded tests and libFuzzer can run them. */
#ifndef TESTS_FEATURES_TRIALS_H
#define TESTS_FEATURES_TRIALS_H

#include "support/support.h"

/* The bytes choose options, and then calls on a stream, some with a bad sample, a failed allocation
 * or a cancel. Every row must be the one that its samples give from scratch. */
void try_calls(const uint8_t *bytes, size_t size);

/* Restores the bytes as a stream and as a monitor, with their size and checksum put right. What is
 * accepted must work. Gives whether anything was. */
bool try_restore(const uint8_t *bytes, size_t size);

#endif
