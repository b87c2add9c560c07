/* A host whose allocator and cancel callback fail on demand. */
#ifndef TESTS_FEATURES_HOST_H
#define TESTS_FEATURES_HOST_H

#include <stdatomic.h>

#include "support/support.h"

typedef struct faulty_host {
    tdafeat_context *context;
    atomic_size_t allocations;
    atomic_size_t bytes;
    size_t failing_allocation; /* its number, from 1; 0 for none */
    size_t polls_until_cancel; /* 0 for never */
} faulty_host;

void host_open(faulty_host *self);

/* Asserts that every byte came back. */
void host_close(faulty_host *self);

/* Fails the `nth` allocation from now, counting from 1. */
void host_fail_allocation(faulty_host *self, size_t nth);

/* Ends any failure that is still to come. */
void host_recover(faulty_host *self);

#endif
