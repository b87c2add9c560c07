/* Prints a periodogram, through the second library. */
#include <stdio.h>
#include <tdafeat/study.h>

int main(void)
{
    const double series[] = {1, -1, 1, -1};
    double power[3];
    tdafeat_context *context = NULL;
    if (tdafeat_context_new(&context) || tdafeat_periodogram(context, series, 4, power))
        return 1;
    printf("%.3f\n", power[2]);
    tdafeat_context_free(context);
    return 0;
}
