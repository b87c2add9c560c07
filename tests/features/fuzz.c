/* The libFuzzer entry of `scripts/long-checks fuzz_stream`, built once for each TRIAL. */
#include "features/trials.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    TRIAL(bytes, size);
    return 0;
}
