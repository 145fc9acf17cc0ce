#include "model/change/code_values.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace lpexplain {
namespace {

constexpr std::size_t most_code_values = 32;
/// Counts and flags reach down to about 0.
constexpr double least_code = 10;
/// So many values at equal steps are a scale.
constexpr std::size_t fewest_on_a_scale = 8;

bool holds_a_scale(std::span<const double> ascending) {
  std::size_t run = 2;
  for (std::size_t k = 2; k < ascending.size() && run < fewest_on_a_scale; ++k)
    run = ascending[k] - ascending[k - 1] == ascending[k - 1] - ascending[k - 2] ? run + 1 : 2;
  return run == fewest_on_a_scale;
}

}  // namespace

std::vector<double> code_values(std::span<const double> values) {
  std::map<double, std::size_t> counts;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    if (value < least_code || value != std::trunc(value)) return {};
    ++counts[value];
    if (counts.size() > most_code_values) return {};
  }
  std::vector<double> codes;
  std::size_t lone = 0;
  for (const auto& [code, count] : counts) {
    codes.push_back(code);
    lone += count == 1 ? 1 : 0;
  }
  const bool are_codes = codes.size() > std::max<std::size_t>(2 * lone, 1) &&
                         codes.back() - codes.front() > 4 * static_cast<double>(codes.size()) &&
                         !holds_a_scale(codes);
  return are_codes ? codes : std::vector<double>();
}

}  // namespace lpexplain
