// The one C++ file: fast_float and {fmt} are several times faster than strtod and printf.
#include "text/numbers.h"

#include <fast_float/fast_float.h>
#include <fmt/compile.h>

const char *number_scan(const char *start, const char *end, char decimal_mark, double *value)
{
    if (end - start > 1 && start[0] == '+' && start[1] != '-')
        start++;
    const fast_float::parse_options options{fast_float::chars_format::general, decimal_mark};
    const auto result = fast_float::from_chars_advanced(start, end, *value, options);
    return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

gboolean number_parse(Span text, double *value)
{
    return number_scan(text.start, text.end, '.', value) == text.end;
}

char *number_format(char text[NUMBER_TEXT_SIZE], double value)
{
    // Counts are a third of most tables, and an integer is written several times faster.
    if (value > 0 && value < 1e9 && value == static_cast<double>(static_cast<size_t>(value)))
        return number_format_size(text, static_cast<size_t>(value));
    return fmt::format_to(text, FMT_COMPILE("{}"), value);
}

char *number_format_size(char text[NUMBER_TEXT_SIZE], size_t value)
{
    return fmt::format_to(text, FMT_COMPILE("{}"), value);
}
