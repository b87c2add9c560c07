/** @file
 *  Move-only C++17 owners of the main handles. A failure throws tdafeat::Error. Each object keeps
 *  its context alive, so they can be destroyed in any order. What has no method here is reached
 *  through tdafeat::Handle::call(). */
#ifndef TDAFEAT_TDAFEAT_HPP
#define TDAFEAT_TDAFEAT_HPP

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include <tdafeat/tdafeat.h>

namespace tdafeat
{

/** A failed call, with the library's message. */
class Error : public std::runtime_error
{
  public:
    /** An error with a status and a message. */
    Error(tdafeat_status code, const char *message) : std::runtime_error(message), status(code)
    {
    }

    tdafeat_status status; /**< What kind of failure it was. */
};

/** Owns a handle of type T. */
template <class T, void (*Free)(T *)> class Handle
{
  public:
    /** The handle, for the C functions. */
    T *get() const noexcept
    {
        return handle_.get();
    }

    /** Calls a C function whose first argument is the handle, and throws if it fails:
     *  `extractor.call(tdafeat_extractor_set_stride, 24)`. */
    template <class Function, class... Args> auto call(Function function, Args &&...args) const
    {
        if constexpr (std::is_same_v<decltype(function(get(), args...)), tdafeat_status>)
            check(function(get(), args...));
        else
            return function(get(), args...);
    }

  protected:
    /** Takes the context of `parent`, and the handle that `create(parent, args..., &out)` makes. */
    template <class Parent, class Create, class... Args>
    Handle(const Parent &parent, Create create, Args... args)
        : handle_(nullptr, Deleter{parent.context()})
    {
        T *made = nullptr;
        check(create(parent.get(), args..., &made));
        handle_.reset(made);
    }

    /** The context that the handle reports through. */
    const std::shared_ptr<tdafeat_context> &context() const noexcept
    {
        return handle_.get_deleter().context;
    }

    /** The number of samples or points in `values`, at `width` values each. */
    static size_t count_of(const std::vector<double> &values, size_t width)
    {
        if (width == 0 || values.size() % width != 0)
            throw Error(TDAFEAT_ERR_ARGUMENT, "the values do not make whole rows");
        return values.size() / width;
    }

    /** What a `_save` function writes. */
    template <class Save> std::vector<unsigned char> saved_by(Save save) const
    {
        size_t size = 0;
        call(save, nullptr, size, &size);
        std::vector<unsigned char> state(size);
        call(save, state.data(), state.size(), &size);
        return state;
    }

  private:
    template <class Other, void (*)(Other *)> friend class Handle;

    struct Deleter {
        std::shared_ptr<tdafeat_context> context;

        void operator()(T *handle) const noexcept
        {
            Free(handle);
        }
    };

    void check(tdafeat_status status) const
    {
        if (status != TDAFEAT_OK)
            throw Error(status, tdafeat_context_message(context().get()));
    }

    std::unique_ptr<T, Deleter> handle_;
};

/** See tdafeat_context. It and the objects made from it belong to one thread at a time. */
class Context
{
  public:
    /** A context whose calls may use `threads` threads; 0 means every core. */
    explicit Context(size_t threads = 1)
    {
        tdafeat_context *made = nullptr;
        if (tdafeat_status status = tdafeat_context_new(&made))
            throw Error(status, tdafeat_status_text(status));
        context_.reset(made, tdafeat_context_free);
        if (tdafeat_status status = tdafeat_context_set_threads(made, threads))
            throw Error(status, tdafeat_context_message(made));
    }

    /** Takes over the context. */
    Context(Context &&) noexcept = default;

    /** Takes over the context; objects made from the old one keep it. */
    Context &operator=(Context &&) noexcept = default;

    /** The handle, for the C functions. */
    tdafeat_context *get() const noexcept
    {
        return context_.get();
    }

  private:
    template <class T, void (*)(T *)> friend class Handle;

    const std::shared_ptr<tdafeat_context> &context() const noexcept
    {
        return context_;
    }

    std::shared_ptr<tdafeat_context> context_;
};

/** One class of a diagram. */
struct Bar {
    double birth; /**< The scale at which it appears. */
    double death; /**< The scale at which it ends, or infinity. */
};

/** See tdafeat_diagram. */
class Diagram : public Handle<tdafeat_diagram, tdafeat_diagram_free>
{
  public:
    /** An empty diagram. */
    explicit Diagram(const Context &context) : Handle(context, tdafeat_diagram_new)
    {
    }

    /** The bars of one homology dimension. */
    std::vector<Bar> bars(size_t homology) const
    {
        const double *pairs = call(tdafeat_diagram_bars, homology);
        std::vector<Bar> result(call(tdafeat_diagram_count, homology));
        for (size_t i = 0; i < result.size(); i++)
            result[i] = {pairs[2 * i], pairs[2 * i + 1]};
        return result;
    }
};

/** See tdafeat_rips. */
class Rips : public Handle<tdafeat_rips, tdafeat_rips_free>
{
  public:
    /** Euclidean persistence up to `max_homology`. */
    explicit Rips(const Context &context, size_t max_homology = 1)
        : Handle(context, tdafeat_rips_new)
    {
        call(tdafeat_rips_set_max_homology, max_homology);
    }

    /** Computes the diagram of points that have `n_coordinates` values each. */
    void points(const std::vector<double> &values, size_t n_coordinates, Diagram &diagram)
    {
        call(tdafeat_rips_points, values.data(), count_of(values, n_coordinates), n_coordinates,
             diagram.get());
    }
};

/** The features of a series. */
struct Rows {
    size_t columns;              /**< The numbers in a row. */
    std::vector<double> values;  /**< Row after row. */
    std::vector<size_t> indices; /**< The last sample of each row. */
};

/** See tdafeat_extractor. */
class Extractor : public Handle<tdafeat_extractor, tdafeat_extractor_free>
{
  public:
    /** An extractor with the paper's grid. */
    explicit Extractor(const Context &context) : Handle(context, tdafeat_extractor_new)
    {
    }

    /** An extractor with a grid of delays and windows. */
    Extractor(const Context &context, const std::vector<size_t> &delays,
              const std::vector<size_t> &windows)
        : Extractor(context)
    {
        call(tdafeat_extractor_set_delays, delays.data(), delays.size());
        call(tdafeat_extractor_set_windows, windows.data(), windows.size());
    }

    /** The names of the columns. */
    std::vector<std::string> column_names() const
    {
        std::vector<std::string> names(call(tdafeat_extractor_columns));
        for (size_t column = 0; column < names.size(); column++) {
            char name[TDAFEAT_COLUMN_NAME_SIZE];
            call(tdafeat_extractor_column_name, column, name, sizeof name);
            names[column] = name;
        }
        return names;
    }

    /** The rows of a whole series. */
    Rows run(const std::vector<double> &series) const
    {
        size_t length = count_of(series, call(tdafeat_extractor_channels));
        size_t n_rows = 0;
        call(tdafeat_extractor_check, series.data(), length, &n_rows, nullptr);
        size_t columns = call(tdafeat_extractor_columns);
        Rows rows{columns, std::vector<double>(n_rows * columns), std::vector<size_t>(n_rows)};
        call(tdafeat_extractor_run, series.data(), length, rows.values.data(), rows.indices.data(),
             rows.indices.size(), &n_rows);
        return rows;
    }
};

/** See tdafeat_stream. */
class Stream : public Handle<tdafeat_stream, tdafeat_stream_free>
{
  public:
    /** A stream with a copy of the extractor's options. */
    explicit Stream(const Extractor &extractor) : Handle(extractor, tdafeat_stream_new)
    {
    }

    /** A stream that continues from what save() gave. */
    Stream(const Context &context, const std::vector<unsigned char> &state)
        : Handle(context, tdafeat_stream_restore, state.data(), state.size())
    {
    }

    /** Takes one value for each channel.
     *  @return The row that they complete, valid until the next push or peek, or nullptr. */
    const std::vector<double> *push(const std::vector<double> &sample)
    {
        return step(tdafeat_stream_push, sample.data(), sample.size());
    }

    /** Takes a sample of a series with one channel. */
    const std::vector<double> *push(double sample)
    {
        return step(tdafeat_stream_push, &sample, 1);
    }

    /** Gives what push() would, without taking the sample. */
    const std::vector<double> *peek(const std::vector<double> &sample)
    {
        return step(tdafeat_stream_peek, sample.data(), sample.size());
    }

    /** Peeks at a sample of a series with one channel. */
    const std::vector<double> *peek(double sample)
    {
        return step(tdafeat_stream_peek, &sample, 1);
    }

    /** Takes history without computing its rows. */
    void warm(const std::vector<double> &samples)
    {
        call(tdafeat_stream_warm, samples.data(), count_of(samples, channels()));
    }

    /** The options and the recent samples. */
    std::vector<unsigned char> save() const
    {
        return saved_by(tdafeat_stream_save);
    }

  private:
    size_t channels() const
    {
        return tdafeat_extractor_channels(call(tdafeat_stream_extractor));
    }

    const std::vector<double> *step(decltype(tdafeat_stream_push) function, const double *sample,
                                    size_t n_values)
    {
        if (n_values != channels())
            throw Error(TDAFEAT_ERR_ARGUMENT, "a sample needs one value for each channel");
        int has_row = 0;
        call(function, sample, row_.data(), &has_row);
        return has_row ? &row_ : nullptr;
    }

    std::vector<double> row_ =
        std::vector<double>(tdafeat_extractor_columns(call(tdafeat_stream_extractor)));
};

/** See tdafeat_monitor. */
class Monitor : public Handle<tdafeat_monitor, tdafeat_monitor_free>
{
  public:
    /** A monitor for the rows of an extractor. */
    Monitor(const Context &context, const Extractor &extractor)
        : Handle(context, tdafeat_monitor_new, extractor.call(tdafeat_extractor_columns),
                 extractor.call(tdafeat_extractor_overlap))
    {
    }

    /** A monitor that continues from what save() gave. */
    Monitor(const Context &context, const std::vector<unsigned char> &state)
        : Handle(context, tdafeat_monitor_restore, state.data(), state.size())
    {
    }

    /** The baseline and the recent rows. */
    std::vector<unsigned char> save() const
    {
        return saved_by(tdafeat_monitor_save);
    }

    /** Takes a row. @return Its score, or nothing while the baseline is being learnt. */
    std::optional<double> push(const std::vector<double> &row)
    {
        if (row.size() != call(tdafeat_monitor_columns))
            throw Error(TDAFEAT_ERR_ARGUMENT, "a row needs one value for each column");
        bool ready = call(tdafeat_monitor_ready);
        call(tdafeat_monitor_push, row.data());
        return ready ? std::optional(call(tdafeat_monitor_score)) : std::nullopt;
    }

    /** Whether an alarm is on. */
    bool alarm() const
    {
        return call(tdafeat_monitor_alarm);
    }
};

} // namespace tdafeat

#endif
