#include "io/filters/cell_habits.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "io/cells/units.hpp"

namespace lpexplain::io {
namespace {

void keep_habit(std::vector<std::string>& kept, std::string_view text) {
  constexpr std::size_t most = 24;
  const auto place = std::ranges::lower_bound(kept, text, std::less<std::string_view>());
  if (place != kept.end() && *place == text) return;
  kept.emplace(place, text);
  if (kept.size() > most) kept.pop_back();
}

/// Keeps each character of `text` but the `usual` ones.
void keep_characters(std::vector<std::string>& kept, std::string_view text,
                     std::string_view usual) {
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    for (end = at + 1; end < text.size() && (text[end] & 0xC0) == 0x80;) ++end;
    if (!is_digit(text[at]) && usual.find(text[at]) == std::string_view::npos)
      keep_habit(kept, text.substr(at, end - at));
  }
}

}  // namespace

void CellHabits::add(std::string_view cell, const Cell& read, std::string_view unit) {
  empty_text |= cell.empty() && read.padded;
  if (cell.empty()) return;
  const CellForm form = read.form;
  std::string_view text = trim_blanks(cell);
  if (text.size() < cell.size()) {
    const auto start = static_cast<std::size_t>(text.empty() ? 0 : text.data() - cell.data());
    keep_characters(padding, cell.substr(0, start), "");
    keep_characters(padding, cell.substr(start + text.size()), "");
  }
  if (form == CellForm::missing && !text.empty()) keep_habit(blanks, text);
  if (form == CellForm::time) keep_characters(marks, text, ":.-");
  if (form != CellForm::number) return;
  std::string room;
  text = without_unit(text, unit, room);
  if (text.ends_with(trailing_minus)) keep_habit(marks, trailing_minus);
  if (text.find('%') != std::string_view::npos) ++percents;
  const bool point_may_group = read.clue == Clue::comma || read.clue == Clue::point_or_group;
  keep_characters(marks, text, point_may_group ? "+-eE" : ".+-eE");
}

void CellHabits::add(const CellHabits& later) {
  for (const std::string& text : later.blanks) keep_habit(blanks, text);
  for (const std::string& text : later.marks) keep_habit(marks, text);
  for (const std::string& text : later.padding) keep_habit(padding, text);
  percents += later.percents;
  empty_text |= later.empty_text;
}

}  // namespace lpexplain::io
