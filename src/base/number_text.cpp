#include "base/number_text.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ctime>
#include <limits>

#include "base/ascii.hpp"

namespace lpexplain {
namespace {

constexpr int all_digits = std::numeric_limits<double>::max_digits10;

int decimal_exponent(double value) {
  return static_cast<int>(std::floor(std::log10(std::abs(value))));
}

}  // namespace

double round_to_digits(double value, int digits) {
  if (value == 0) return 0;  // Never "-0".
  // By way of text, so that the result prints with just those digits at any magnitude.
  std::array<char, 32> text{};
  const auto printed =
      std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::scientific,
                    std::min(digits, all_digits) - 1);
  std::from_chars(text.data(), printed.ptr, value);  // On overflow, `value` stays as it is.
  return value;
}

double floor_to_digits(double value, int digits) {
  const double nearest = round_to_digits(value, digits);
  if (nearest <= value) return nearest;
  const double unit = std::pow(10.0, decimal_exponent(value) - digits + 1);
  const double below = round_to_digits(nearest - unit, digits);
  return below <= value && std::isfinite(below) ? below : value;
}

double ceil_to_digits(double value, int digits) { return 0.0 - floor_to_digits(-value, digits); }

int significant_digits(double value) {
  std::array<char, 32> text{};
  char* const end =
      std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::scientific)
          .ptr;
  return static_cast<int>(std::count_if(text.data(), std::find(text.data(), end, 'e'), is_digit));
}

int digits_against(double value, double spread, int digits) {
  if (value == 0 || !std::isfinite(spread)) return digits;
  const int finer = decimal_exponent(value) - decimal_exponent(spread > 0 ? spread : value);
  // Rounding 12345 to 12300 would save nothing.
  const int whole = std::abs(value) < 1e15 ? decimal_exponent(value) + 1 : 0;
  return std::clamp(std::max(digits + finer, whole), digits, all_digits);
}

std::string number_text(double value) {
  const bool plain = value == 0 || (std::abs(value) >= 1e-6 && std::abs(value) < 1e15);
  std::array<char, 32> text{};
  const auto printed =
      std::to_chars(text.data(), text.data() + text.size(), value,
                    plain ? std::chars_format::fixed : std::chars_format::scientific);
  return {text.data(), printed.ptr};
}

std::string count_text(std::int64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string count_text(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string percent_text(std::int64_t part, std::int64_t whole) {
  if (part == 0) return "0%";
  const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
  const double shown = part < whole ? std::min(round_to_digits(percent, 2), 99.0) : 100;
  return fmt::format("{:.{}f}%", shown, std::max(0, 1 - decimal_exponent(shown)));
}

std::string time_text(double seconds) {
  const auto whole = static_cast<std::time_t>(std::floor(seconds));
  const std::tm time = fmt::gmtime(whole);
  return whole % 86400 == 0 ? fmt::format("{:%Y-%m-%d}", time)
                            : fmt::format("{:%Y-%m-%d %H:%M:%S}", time);
}

}  // namespace lpexplain
