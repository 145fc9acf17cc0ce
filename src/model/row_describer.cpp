#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "base/number_text.hpp"
#include "lpexplain/reason.hpp"
#include "model/usual_values.hpp"

namespace lpexplain {
namespace {

std::string range_text(UsualRange range) {
  return range.low == range.high ? number_text(range.low)
                                 : number_text(range.low) + " to " + number_text(range.high);
}

/// `value` with few digits, but never rounded across an end of `usual`.
double shown_value(double value, UsualRange usual) {
  const double spread = std::max(usual.high - usual.low, std::abs(value - usual.low));
  const double rounded = round_to_digits(value, digits_against(value, spread, 3));
  return usual.holds(rounded) == usual.holds(value) ? rounded : value;
}

/// What lies just outside a range is not worth a remark.
UsualRange widened(UsualRange range) {
  const double margin = (range.high - range.low) / 10;
  return {range.low - margin, range.high + margin};
}

}  // namespace

RowDescriber::RowDescriber(const Matrix<double>& ordinary, std::span<const std::string> names)
    : sample_(std::make_unique<UsualValues>(ordinary)), names_(names) {}

RowDescriber::~RowDescriber() = default;

std::optional<UsualRange> RowDescriber::usual_range(std::size_t column) {
  const auto& spread = sample_->spread(column);
  return spread ? std::optional(spread->usual) : std::nullopt;
}

std::string RowDescriber::describe_value(double value, std::size_t column) {
  const std::optional<UsualRange> usual = usual_range(column);
  if (!usual)
    return fmt::format("{} is {}, where ordinary rows have none", names_[column],
                       number_text(value));
  const char* place = value > usual->high ? "above" : value < usual->low ? "below" : "within";
  return fmt::format("{} is {}, {} the usual {}", names_[column],
                     number_text(shown_value(value, *usual)), place, range_text(*usual));
}

/// What is usual for `column` at the row's value of `given`. Empty unless the row is well off that.
std::string RowDescriber::describe_context(std::span<const double> values, std::size_t given,
                                           std::size_t column) {
  const auto slice = sample_->slice(column, given, values[given]);
  if (!slice) return {};
  if (widened(slice->usual).holds(values[column])) return {};
  return fmt::format("; but where {} is {}, {} is usually {}", names_[given],
                     range_text(slice->given), names_[column], range_text(slice->usual));
}

Cause RowDescriber::describe(std::span<const double> values, std::size_t first, std::size_t second,
                             std::optional<bool> clear) {
  const auto outside = [&](std::size_t column, UsualRange UsualValues::Spread::*range) {
    const auto& spread = sample_->spread(column);
    return !spread || !((*spread).*range).holds(values[column]);
  };
  auto range = &UsualValues::Spread::usual;
  const auto clause = [&](std::size_t column) {
    const double value = values[column];
    const auto& spread = sample_->spread(column);
    if (!spread || range == &UsualValues::Spread::usual || !outside(column, range)) {
      return describe_value(value, column);
    }
    return fmt::format("{} is {}, {} the {} that holds 90% of ordinary rows", names_[column],
                       number_text(shown_value(value, spread->middle)),
                       value > spread->middle.high ? "above" : "below", range_text(spread->middle));
  };
  const auto on_both = [&](ReasonKind kind, std::string_view lead, std::string_view end = "") {
    Cause cause{kind, fmt::format("{}: {}; {}{}", lead, clause(first), clause(second), end)};
    if (clear == true) cause.columns = {first, second};
    return cause;
  };

  const bool both_usual = !outside(first, range) && !outside(second, range);
  if (!clear) return on_both(ReasonKind::not_judged, "too few ordinary rows to judge");
  if (!*clear) {
    return on_both(ReasonKind::nothing_stands_out,
                   both_usual ? "nothing stands out" : "nothing stands out beyond chance");
  }
  if (both_usual) {
    std::string context = describe_context(values, first, second);
    if (context.empty()) context = describe_context(values, second, first);
    // With no sign of a broken relation, a value near the end of its range is the likelier cause.
    if (context.empty()) range = &UsualValues::Spread::middle;
    if (!outside(first, range) && !outside(second, range)) {
      return on_both(ReasonKind::combination, "each value is ordinary, the combination is not",
                     context);
    }
  }
  if (outside(first, range) && outside(second, range)) {
    return on_both(ReasonKind::both_columns, "both columns");
  }
  const auto [odd, other] =
      outside(first, range) ? std::pair(first, second) : std::pair(second, first);
  // A value just past its range is not the cause if the other is far off what goes with it.
  const std::optional<UsualRange> usual = usual_range(odd);
  if (!both_usual && usual && widened(*usual).holds(values[odd])) {
    const std::string context = describe_context(values, odd, other);
    if (!context.empty())
      return on_both(ReasonKind::combination, "the combination, more than either value", context);
  }
  return {ReasonKind::one_column, "one column alone: " + clause(odd), {}, {odd}};
}

}  // namespace lpexplain
