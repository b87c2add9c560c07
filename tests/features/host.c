#include "features/host.h"

#include <stdlib.h>

static void *allocate(void *user, size_t size)
{
    faulty_host *self = user;
    if (++self->allocations == self->failing_allocation)
        return NULL;
    self->bytes += size;
    return malloc(size);
}

static void release(void *user, void *block, size_t size)
{
    ((faulty_host *)user)->bytes -= size;
    free(block);
}

static int should_cancel(void *user)
{
    faulty_host *self = user;
    return self->polls_until_cancel > 0 && --self->polls_until_cancel == 0;
}

void host_open(faulty_host *self)
{
    *self = (faulty_host){0};
    assert_ok(tdafeat_context_new_with_allocator(allocate, release, self, &self->context));
    tdafeat_context_set_cancel(self->context, should_cancel, self);
}

void host_close(faulty_host *self)
{
    tdafeat_context_free(self->context);
    assert_int_equal(self->bytes, 0);
}

void host_fail_allocation(faulty_host *self, size_t nth)
{
    self->failing_allocation = self->allocations + nth;
}

void host_recover(faulty_host *self)
{
    self->failing_allocation = self->polls_until_cancel = 0;
}
