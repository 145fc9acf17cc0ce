#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "lpexplain/bayes.hpp"

namespace lpexplain {

/// A boolean or a whole number in one spelling, whichever program saved it: True for TRUE, and 101
/// for 101.0. Any other category as it is.
std::string_view value_form(std::string_view category);

/// Makes `words` the words of `text` in lower case, with spaces in place of everything else. Word
/// characters are those of Python's `\w`, so that vocabularies agree with scikit-learn's.
void blank_all_but_words(std::string_view text, std::string& words);

/// Splits the cells of one column that is not numeric.
class Tokenizer {
 public:
  explicit Tokenizer(ColumnKind kind) : kind_(kind) {}

  /// Shows `visit` each token of `cell`. A token is valid during that call.
  template <class Visit>
  void split(std::string_view cell, const Visit& visit) {
    if (cell.empty()) return;
    if (kind_ == ColumnKind::category) {
      visit(cell);
    } else if (kind_ == ColumnKind::tokens) {
      split_at_spaces(cell, visit);
    } else {
      blank_all_but_words(cell, words_);
      split_at_spaces(words_, [&](std::string_view word) {
        if (!is_one_character(word)) visit(word);
      });
    }
  }

 private:
  template <class Visit>
  static void split_at_spaces(std::string_view text, const Visit& visit) {
    for (std::size_t begin = 0; begin < text.size();) {
      const std::size_t end = std::min(text.find(' ', begin), text.size());
      if (end > begin) visit(text.substr(begin, end - begin));
      begin = end + 1;
    }
  }

  // In UTF-8, a character's first byte gives its length.
  static bool is_one_character(std::string_view word) {
    const auto first = static_cast<unsigned char>(word.front());
    return word.size() == (first < 0x80 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4);
  }

  ColumnKind kind_;
  std::string words_;
};

}  // namespace lpexplain
