#include "data/set_aside_aspect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/lists.hpp"
#include "base/number_text.hpp"

namespace lpexplain {
namespace {

constexpr double seconds_a_day = 86'400;
constexpr std::array weekdays{"Monday", "Tuesday",  "Wednesday", "Thursday",
                              "Friday", "Saturday", "Sunday"};

double wrapped(double count, double period) { return count - period * std::floor(count / period); }

std::string option_value(const std::string& names) {
  return names.find(' ') == std::string::npos ? names : '"' + names + '"';
}

}  // namespace

std::vector<SetAsideAspect> SetAsideAspect::all_of(std::span<const SetAsideColumn> columns,
                                                   std::size_t column) {
  constexpr std::size_t most_earlier_dates = 4;
  std::vector<SetAsideAspect> aspects{{columns, column}};
  if (!columns[column].epoch) return aspects;
  for (std::size_t k = column; k-- > 0 && aspects.size() <= most_earlier_dates;) {
    if (columns[k].epoch) aspects.emplace_back(columns, column, Kind::days_since, k);
  }
  for (const Kind kind : {Kind::weekday, Kind::hour, Kind::hour_from_noon})
    aspects.emplace_back(columns, column, kind);
  return aspects;
}

double SetAsideAspect::days(std::size_t column, double number) const {
  return std::round(columns_[column].epoch.value_or(Epoch()).seconds(number)) / seconds_a_day;
}

double SetAsideAspect::of(double number, double earlier_number) const {
  if (kind_ == Kind::value) return number;
  const double day = days(column_, number);
  if (kind_ == Kind::days_since)
    return std::round(1e4 * (day - days(earlier_, earlier_number))) / 1e4;
  // 1970 began on a Thursday.
  if (kind_ == Kind::weekday) return wrapped(std::floor(day) + 3, weekdays.size());
  const double hour = std::floor(std::round(day * seconds_a_day) / 3600);
  return wrapped(kind_ == Kind::hour ? hour : hour - 12, 24);
}

bool SetAsideAspect::recurs(const CountedRegion& found, std::span<const double> times) const {
  if (kind_ == Kind::value || kind_ == Kind::days_since) return true;
  constexpr double least_surprise = 12;
  const auto& [region, counts] = found;
  const double period = kind_ == Kind::weekday ? weekdays.size() : 1;
  std::vector<double> periods;
  for (const double time : times) {
    if (!std::isnan(time) && region.holds(of(time, NAN), {}))
      periods.push_back(std::floor(days(column_, time) / period));
  }
  const auto within = static_cast<double>(periods.size());
  periods = sorted_distinct(std::move(periods));
  const auto returns = static_cast<double>(periods.size());
  const double share =
      static_cast<double>(counts.others_within + 1) / static_cast<double>(counts.others + 1);
  return -returns * std::log(share) >= least_surprise &&
         2 * returns >= std::min(within, periods.back() - periods.front() + 1);
}

std::string SetAsideAspect::number_words(double number) const {
  if (std::isnan(number)) return "missing";
  if (kind_ == Kind::weekday) return weekdays.at(static_cast<std::size_t>(number));
  if (kind_ == Kind::hour_from_noon) return number_text(wrapped(number + 12, 24));
  const std::optional<Epoch>& epoch = columns_[column_].epoch;
  return kind_ == Kind::value && epoch ? time_text(std::round(epoch->seconds(number)))
                                       : number_text(number);
}

std::string SetAsideAspect::region_words(const CellRegion& region) const {
  if (region.values.empty()) {
    return region.low == region.high
               ? number_words(region.low)
               : fmt::format("from {} to {}", number_words(region.low), number_words(region.high));
  }
  std::vector<std::string> texts;
  texts.reserve(region.values.size());
  for (const auto& [number, word] : region.values)
    texts.push_back(word.empty() ? number_words(number) : word);
  return fmt::to_string(fmt::join(texts, " or "));
}

std::string SetAsideAspect::advice(const CellRegion& region) const {
  const SetAsideColumn& column = columns_[column_];
  const std::string& name = column.typed.name;
  if (kind_ == Kind::days_since) {
    return fmt::format("--number {} would use them.",
                       option_value(columns_[earlier_].typed.name + ',' + name));
  }
  if (kind_ != Kind::value) return "Rules could use it as a column of its own.";
  const bool is_id = column.typed.type == ColumnType::id;
  return fmt::format("{}--{} {} would use it.",
                     is_id && column.rising
                         ? "It rises row by row, so that may be just how the table is sorted. "
                         : "",
                     is_id && !region.values.empty() ? "category" : "number", option_value(name));
}

Note SetAsideAspect::note(const CellRegion& region, const RegionCounts& counts,
                          std::size_t group) const {
  const SetAsideColumn& column = columns_[column_];
  const std::string what =
      kind_ == Kind::value     ? "it"
      : kind_ == Kind::weekday ? "its weekday"
      : kind_ == Kind::days_since
          ? fmt::format("its count of days since \"{}\"", columns_[earlier_].typed.name)
          : "its hour";
  return {column.rising && kind_ == Kind::value ? Note::Level::info : Note::Level::warning,
          fmt::format("Column \"{}\" is skipped ({}), yet {} sets {} apart: it is {} in {} of {} "
                      "and in {} of the {}. {}",
                      column.typed.name, column.typed.skip_reason, what,
                      group == 0 ? "the outliers" : fmt::format("group {}", group),
                      region_words(region), count_text(counts.outliers_within),
                      group == 0 ? "the " + count_text(counts.outliers, "outlier")
                                 : "its " + count_text(counts.outliers, "row"),
                      count_text(counts.others_within),
                      count_text(counts.others, group == 0 ? "other row" : "ordinary row"),
                      advice(region))};
}

}  // namespace lpexplain
