#include "io/cells/cell.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "data/no_break_space.hpp"
#include "io/cells/units.hpp"

namespace lpexplain::io {
namespace {

/// A bit for each length at which a cell that starts with `first` is no value of any form.
std::uint64_t lengths_of_words(char first) {
  constexpr std::uint64_t all = ~std::uint64_t{0};
  constexpr std::uint64_t shorter_than_inf = 0b110, shorter_than_dates = 0b111'1110;
  constexpr std::string_view starts_of_months = "jfmasond", starts_of_signs = "\xC2\xE2\xEF";
  if ((first & 0x80) != 0) return starts_of_signs.find(first) == std::string_view::npos ? all : 0;
  if (!is_letter(first)) return 0;
  if (to_lower(first) == 'i') return shorter_than_inf;
  return starts_of_months.find(to_lower(first)) == std::string_view::npos ? all
                                                                          : shorter_than_dates;
}

/// East Asian keyboards type digits and signs in full width, from U+FF01 to U+FF3F.
std::string with_narrow_forms(std::string_view text) {
  constexpr std::string_view lead = "\xEF\xBC";
  constexpr int shift = 0x60;
  std::string narrow;
  while (!text.empty()) {
    const bool wide = text.starts_with(lead) && text.size() > lead.size();
    narrow += wide ? static_cast<char>(text[lead.size()] - shift) : text.front();
    text.remove_prefix(wide ? lead.size() + 1 : 1);
  }
  return narrow;
}

}  // namespace

std::string_view trim_blanks(std::string_view text) {
  while (true) {
    text = trim(text);
    if (text.starts_with(no_break_space)) {
      text.remove_prefix(no_break_space.size());
    } else if (text.ends_with(no_break_space)) {
      text.remove_suffix(no_break_space.size());
    } else {
      return text;
    }
  }
}

CellReader::CellReader(const FormatOptions& options) {
  if (options.default_missing)
    words_ = {"NA", "N/A", "#N/A", "<NA>", "NaN", "-NaN", "NaT", "null", "?"};
  default_words_ = words_.size();
  for (const std::string& given : options.missing) {
    const std::string_view word = trim_blanks(given);
    words_.emplace_back(word);
    const auto code = read_number(word, options.decimal.value_or('.'));
    if (!code || code->form != CellForm::number) continue;
    codes_.push_back(code->value);
    // An array of floats holds -999.9 rounded.
    if (std::abs(code->value) <= std::numeric_limits<float>::max()) {
      const double rounded = static_cast<float>(code->value);
      if (rounded != code->value && rounded != 0) codes_.push_back(rounded);
    }
  }
  for (std::size_t byte = 0; byte < lengths_.size(); ++byte) {
    const auto first = static_cast<char>(byte);
    const bool starts_blank = is_space(first) || first == '\xC2';
    if (starts_blank || (!codes_.empty() && !is_letter(first))) lengths_[byte] = ~std::uint64_t{0};
    for (const std::string& word : words_) {
      if (to_lower(word[0]) == to_lower(first)) lengths_[byte] |= length_bit(word.size());
    }
    word_lengths_[byte] = lengths_of_words(first) & ~lengths_[byte];
  }
}

bool CellReader::starts_as_value(std::string_view word) {
  const auto* const after_letters = std::ranges::find_if_not(word, is_letter);
  const std::size_t next = word.find_first_not_of("-/., ", after_letters - word.begin());
  return same_letters(word.substr(0, 3), "inf") || (next < word.size() && is_digit(word[next]));
}

void CellReader::clear_codes(std::span<double> numbers) const {
  for (const double code : codes_) std::ranges::replace(numbers, code, no_value);
}

bool CellReader::is_missing_word(std::string_view text, bool literal) const {
  const auto is_text = [&](const std::string& word) { return same_letters(word, text); };
  const auto words = std::span(words_).subspan(literal ? default_words_ : 0);
  return text.empty() || (may_be_missing(text) && std::ranges::any_of(words, is_text));
}

Cell CellReader::read(std::string_view text, const Spelling& spelling) const {
  text = trim_blanks(text);
  std::string room;
  if (text.starts_with('\xEF')) text = room = with_narrow_forms(text);
  if (is_missing_word(text, spelling.literal)) return {CellForm::missing};
  if (!spelling.unit.empty()) text = trim_blanks(without_unit(text, spelling.unit, room));
  // Finding out that a date is no number takes longer than reading it.
  if (spelling.compact_dates || starts_as_iso_date(text)) {
    const auto moment = read_moment(text, spelling);
    if (moment && moment->form == CellForm::date) return *moment;
  }
  if (const auto number = read_number(text, spelling.decimal)) {
    return is_code(number->value) ? Cell{CellForm::missing, no_value, number->clue} : *number;
  }
  return read_moment(text, spelling).value_or(Cell{});
}

}  // namespace lpexplain::io
