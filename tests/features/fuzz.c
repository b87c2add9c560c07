/* The libFuzzer entry for scripts/fuzz-stream. Bytes that begin like a stored state are restored,
 * and all others are calls. */
#include <string.h>

#include "features/trials.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size >= 7 && memcmp(bytes, "tdafeat", 7) == 0)
        try_restore(bytes, size);
    else
        try_calls(bytes, size);
    return 0;
}
