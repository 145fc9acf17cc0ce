#include "data/word_sample.hpp"

#include <algorithm>
#include <functional>
#include <string>

#include "data/no_break_space.hpp"

namespace lpexplain {

void WordSample::add(std::string_view cell) {
  std::string room;
  cell = with_plain_spaces(cell, room);
  const std::uint64_t hash = std::hash<std::string_view>()(cell);
  if (!has_all_first()) {
    // The start of a cell shows a sentence, and a byte counts on vectors.
    std::uint8_t spaces = 0;
    for (const char c : cell.substr(0, 128))
      spaces = static_cast<std::uint8_t>(spaces + (c == ' ' ? 1 : 0));
    first.push_back({hash, spaces});
  }
  draw({hash, 1});
}

void WordSample::add(const WordSample& later) {
  const std::size_t taken = std::min(later.first.size(), most_first - first.size());
  first.insert(first.end(), later.first.begin(), later.first.begin() + taken);
  for (const Value& value : later.drawn) draw(value);
}

void WordSample::draw(const Value& value) {
  if (drawn.size() == most_drawn && value.hash > drawn.back().hash) return;
  const auto place = std::ranges::lower_bound(drawn, value.hash, {}, &Value::hash);
  if (place != drawn.end() && place->hash == value.hash) {
    place->cells += value.cells;
    return;
  }
  drawn.insert(place, value);
  if (drawn.size() > most_drawn) drawn.pop_back();
}

}  // namespace lpexplain
