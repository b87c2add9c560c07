/* Times TopCap on phones. The input is their number, each one's start and end, and the samples. Its
 * results are rows of birth and lifetime. */
#include <stdlib.h>
#include <tdafeat/topcap.h>

#include "driver.h"

int main(int argc, char **argv)
{
    (void)argc;
    size_t count = 0;
    const double *input = read_input(&count);
    size_t n_phones = (size_t)input[0], skipped = 1 + 2 * n_phones;
    size_t *starts = calloc(n_phones, sizeof *starts), *ends = calloc(n_phones, sizeof *ends);
    tdafeat_topcap_verdict *verdicts = calloc(n_phones, sizeof *verdicts);
    double *features = new_doubles(2 * n_phones);
    require(starts && ends && verdicts, "out of memory");
    for (size_t i = 0; i < n_phones; i++) {
        starts[i] = (size_t)input[1 + 2 * i];
        ends[i] = (size_t)input[2 + 2 * i];
    }
    tdafeat_context *context = new_context(argv);
    tdafeat_topcap *topcap = NULL;

    moment start = now();
    require_ok(context, tdafeat_topcap_new(context, &topcap));
    require_ok(context, tdafeat_topcap_batch(topcap, input + skipped, count - skipped, starts, ends,
                                             n_phones, verdicts, features));
    write_time(since(start));
    write_results(features, 2 * n_phones);
    return 0;
}
