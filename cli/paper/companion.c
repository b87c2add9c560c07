#include "paper/companion.h"

void companion_remember(char **argv)
{
    (void)argv;
}

gboolean companion_require(GError **error)
{
    (void)error;
    return TRUE;
}
