#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lpexplain {

/// The nearest number with `digits` significant digits.
double round_to_digits(double value, int digits);

/// The same, but never above `value`.
double floor_to_digits(double value, int digits);

/// The same, but never below `value`.
double ceil_to_digits(double value, int digits);

/// How many significant digits `value` needs to read back as itself.
int significant_digits(double value);

/// How many significant digits show `value` as finely as `digits` show `spread`. A time stamp among
/// others of the same hour needs many.
int digits_against(double value, double spread, int digits);

/// The shortest text that reads back as `value`, with an exponent only if it is tiny or huge.
std::string number_text(double value);

/// Such as "11,183".
std::string count_text(std::int64_t count);

/// Such as "1 row" or "11,183 rows".
std::string count_text(std::int64_t count, std::string_view noun);

/// Such as "1.4%". It reads "0%" and "100%" only where those are exact.
std::string percent_text(std::int64_t part, std::int64_t whole);

/// Such as "2004-03-10 18:00:00", or the date alone at midnight.
std::string time_text(double seconds);

}  // namespace lpexplain
