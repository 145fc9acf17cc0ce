#include <fmt/format.h>

#include <algorithm>

#include "base/ascii.hpp"
#include "base/unicode.hpp"
#include "lpexplain/error.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {
namespace {

auto is_spelled_like(std::string_view name) {
  return [name = trim(name)](const std::string& column) { return look_alike(column, name); };
}

}  // namespace

std::optional<std::size_t> look_up_column(std::span<const std::string> columns,
                                          std::string_view name) {
  auto found = std::ranges::find(columns, name);
  if (found == columns.end()) {
    if (std::ranges::count_if(columns, is_spelled_like(name)) != 1) return std::nullopt;
    found = std::ranges::find_if(columns, is_spelled_like(name));
  }
  return static_cast<std::size_t>(found - columns.begin());
}

std::size_t find_column(std::span<const std::string> columns, std::string_view name) {
  if (const auto found = look_up_column(columns, name)) return *found;
  constexpr std::size_t most_listed = 30;
  const bool several = std::ranges::any_of(columns, is_spelled_like(name));
  throw InputError(
      fmt::format("{} column is named \"{}\"; the columns are {}{}",
                  several ? "but for letter case, more than one" : "no", name,
                  fmt::join(columns.first(std::min(columns.size(), most_listed)), ", "),
                  columns.size() > most_listed ? ", ..." : ""));
}

}  // namespace lpexplain
