#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/unicode.hpp"
#include "lpexplain/assign.hpp"

namespace lpexplain {

/// Gives a category's values the spelling that a model knows, where a later file has another
/// letter case, or 1 and 0 for True and False.
class KnownSpellings {
 public:
  KnownSpellings(const ExplanationModel& model, std::size_t category) {
    const auto add = [&](const std::vector<std::string>& values) {
      for (const std::string& value : values) by_form_[form_of(value)].insert(value);
    };
    add(model.ordinary_categories[category].values);
    for (const KnownGroup& group : model.groups) {
      for (const Clause& clause : group.rule) {
        for (const Predicate& predicate : clause) {
          if (predicate.column == model.features.size() + category) add(predicate.values);
        }
      }
    }
  }

  /// A value stays as it is if the model tells several such spellings apart.
  void respell(CategoryCells& cells) const {
    for (std::string& value : cells.values) {
      const auto known = by_form_.find(form_of(value));
      if (known != by_form_.end() && known->second.size() == 1) value = *known->second.begin();
    }
  }

 private:
  static std::string form_of(std::string_view text) {
    const std::string value = plain_form(text);
    return value == "true" ? "1" : value == "false" ? "0" : value;
  }

  std::map<std::string, std::set<std::string>> by_form_;
};

}  // namespace lpexplain
