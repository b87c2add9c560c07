/* The C++ wrappers: ownership, errors, and agreement between the batch and the stream. */
#undef NDEBUG
#include <algorithm>
#include <cassert>
#include <cmath>
#include <tdafeat/tdafeat.hpp>

using namespace tdafeat;

template <class... T>
constexpr bool move_only = ((std::is_nothrow_move_constructible_v<T> &&
                             std::is_nothrow_move_assignable_v<T> &&
                             !std::is_copy_constructible_v<T>)&&...);
static_assert(move_only<Context, Diagram, Rips, Extractor, Stream, Monitor>);

template <class Action> static tdafeat_status failure_of(Action action)
{
    try {
        action();
    } catch (const Error &error) {
        assert(*error.what());
        return error.status;
    }
    return TDAFEAT_OK;
}

static void square_has_one_loop()
{
    Context context;
    Diagram diagram(context);
    Rips rips(context);
    rips.points({0, 0, 0, 1, 1, 1, 1, 0}, 2, diagram);
    assert(diagram.bars(1).size() == 1 && diagram.bars(1)[0].death == std::sqrt(2.0));
    assert(failure_of([&] { rips.points({0, 0, 0}, 2, diagram); }) == TDAFEAT_ERR_ARGUMENT);
    assert(failure_of([&] { rips.points({0, NAN}, 2, diagram); }) == TDAFEAT_ERR_NOT_FINITE);
}

static void stream_outlives_its_makers_and_equals_the_batch()
{
    std::vector<double> series(600);
    for (size_t t = 0; t < series.size(); t++)
        series[t] = std::sin(0.4 * t) + 0.1 * (t % 7);
    Extractor extractor(Context(2), {2}, {12});
    assert(extractor.column_names().front() == "tau2_w12_h0_entropy");
    assert(failure_of([&] { extractor.run({1, 2}); }) == TDAFEAT_ERR_TOO_SHORT);
    Rows rows = extractor.run(series);

    Monitor monitor(Context(), extractor);
    Stream stream(Extractor(Context(), {2}, {12}));
    assert(failure_of([&] { stream.push({1.0, 2.0}); }) == TDAFEAT_ERR_ARGUMENT);
    size_t n_rows = 0, n_scores = 0;
    for (size_t t = 0; t < series.size(); t++) {
        if (t == 50) {
            stream = Stream(Context(), stream.save());
            monitor = Monitor(Context(), monitor.save());
        }
        if (const auto *row = stream.push(series[t])) {
            assert(rows.indices[n_rows] == t);
            assert(std::equal(row->begin(), row->end(), &rows.values[n_rows++ * rows.columns]));
            n_scores += monitor.push(*row).has_value();
        }
    }
    assert(n_rows == rows.indices.size());
    assert(n_scores > 0 && n_scores == n_rows - monitor.call(tdafeat_monitor_baseline));

    Stream warmed(extractor);
    warmed.warm({series.begin(), series.end() - 1});
    const auto *last = warmed.peek(series.back());
    assert(std::equal(last->rbegin(), last->rend(), rows.values.rbegin()));
    assert(warmed.call(tdafeat_stream_count) == series.size() - 1);
}

int main() // NOLINT(bugprone-exception-escape): one that escapes fails the test
{
    square_has_one_loop();
    stream_outlives_its_makers_and_equals_the_batch();
}
