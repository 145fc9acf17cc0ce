#include <fmt/format.h>

#include <algorithm>

#include "base/ascii.hpp"
#include "lpexplain/error.hpp"
#include "lpexplain/records.hpp"

namespace lpexplain {

std::size_t find_column(std::span<const std::string> columns, std::string_view name) {
  const auto exact = std::find(columns.begin(), columns.end(), name);
  if (exact != columns.end()) return static_cast<std::size_t>(exact - columns.begin());

  const auto alike = [&](const std::string& column) { return same_letters(column, trim(name)); };
  const auto matches = std::count_if(columns.begin(), columns.end(), alike);
  if (matches == 1) {
    return static_cast<std::size_t>(std::find_if(columns.begin(), columns.end(), alike) -
                                    columns.begin());
  }
  constexpr std::size_t most_listed = 30;
  throw InputError(
      fmt::format("{} column is named \"{}\"; the columns are {}{}",
                  matches == 0 ? "no" : "but for letter case, more than one", name,
                  fmt::join(columns.first(std::min(columns.size(), most_listed)), ", "),
                  columns.size() > most_listed ? ", ..." : ""));
}

}  // namespace lpexplain
