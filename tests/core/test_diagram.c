#include "support/support.h"

#include <math.h>

static void bars_are_kept_sorted_by_dimension(void **state)
{
    tdafeat_diagram *diagram = NULL;
    assert_ok(tdafeat_diagram_new(*state, &diagram));
    const double given[] = {2, 3, 1, INFINITY, 1, 4}, sorted[] = {1, 4, 1, INFINITY, 2, 3};
    assert_ok(tdafeat_diagram_set_bars(diagram, 2, given, 3));
    assert_int_equal(tdafeat_diagram_dimensions(diagram), 3);
    assert_int_equal(tdafeat_diagram_count(diagram, 1), 0);
    assert_int_equal(tdafeat_diagram_count(diagram, 2), 3);
    assert_int_equal(tdafeat_diagram_count(diagram, 9), 0);
    assert_memory_equal(tdafeat_diagram_bars(diagram, 2), sorted, sizeof sorted);
    assert_null(tdafeat_diagram_edges(diagram, 2));
    tdafeat_diagram_clear(diagram);
    assert_int_equal(tdafeat_diagram_count(diagram, 2), 0);
    tdafeat_diagram_free(diagram);
}

static void bad_bars_are_named_and_change_nothing(void **state)
{
    tdafeat_diagram *diagram = NULL;
    assert_ok(tdafeat_diagram_new(*state, &diagram));
    assert_ok(tdafeat_diagram_set_bars(diagram, 0, (double[]){0, 1}, 1));
    assert_int_equal(tdafeat_diagram_set_bars(diagram, 0, (double[]){0, 1, 3, 2}, 2),
                     TDAFEAT_ERR_DATA);
    assert_message_has(*state, "bar 1");
    assert_int_equal(tdafeat_diagram_set_bars(diagram, 0, (double[]){0, NAN}, 1),
                     TDAFEAT_ERR_NOT_FINITE);
    assert_int_equal(tdafeat_diagram_count(diagram, 0), 1);
    tdafeat_diagram_free(diagram);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(bars_are_kept_sorted_by_dimension),
        context_test(bad_bars_are_named_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
