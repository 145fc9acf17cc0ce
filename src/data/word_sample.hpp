#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace lpexplain {

/// Enough of a column's cells of words to tell categories, ids and free text apart.
struct WordSample {
  static constexpr std::size_t most_first = 2000;
  static constexpr std::size_t most_drawn = 128;

  struct Cell {
    std::uint64_t hash = 0;
    std::uint64_t spaces = 0;
  };
  struct Value {
    std::uint64_t hash = 0;
    std::uint64_t cells = 0;
  };

  std::vector<Cell> first;
  /// The values with the lowest hashes, ascending: a fair draw from the whole column, which shows
  /// repeats however far apart they lie.
  std::vector<Value> drawn;

  [[nodiscard]] bool has_all_first() const { return first.size() == most_first; }

  void add(std::string_view cell);
  void add(const WordSample& later);

 private:
  void draw(const Value& value);
};

}  // namespace lpexplain
