#include "io/table/missing_codes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/number_text.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

/// A number that is the lowest or the highest of some columns.
struct Suspect {
  std::vector<Field> fields;
  RowNumber cells = 0;
  std::size_t far_columns = 0;  ///< Those in which it lies far from every other value.
};

/// `other` is the opposite end of the column, negated.
bool stands_apart(const Extreme& end, const Extreme& other) {
  // Among three or four levels, as of a flag or a grade, a wide step means nothing.
  const bool varied = end.next < -other.next;
  return varied && end.next / 2 - end.value / 2 > -other.value / 2 - end.next / 2;
}

/// Codes so customary that one column is proof enough.
bool is_customary_code(double value) {
  constexpr std::array codes = {999.0,   999.9,    999.99,  9999.0,  9999.9,
                                99999.0, 999999.0, 32767.0, 32768.0, 65535.0};
  return value == -99 || value == -99.9 || value == -99.99 ||
         std::find(codes.begin(), codes.end(), std::abs(value)) != codes.end();
}

}  // namespace

std::vector<Note> find_missing_codes(const TableReader& reader, std::span<const Field> features,
                                     const Context& context) {
  constexpr std::size_t most_notes = 3;
  std::map<double, Suspect> suspects;
  for (const Field& field : features) {
    const Profile& profile = reader.profile(field.column);
    if (field.form != CellForm::number) continue;
    const auto consider = [&](double value, const Extreme& end, const Extreme& other) {
      Suspect& suspect = suspects[value];
      suspect.fields.push_back(field);
      suspect.cells += end.count;
      suspect.far_columns += stands_apart(end, other) ? 1 : 0;
    };
    consider(profile.min(), profile.low, profile.high);
    if (profile.max() != profile.min()) consider(profile.max(), profile.high, profile.low);
  }

  const auto is_common = [&](RowNumber rows) { return rows > 1 && 100 * rows >= reader.rows(); };
  std::vector<Note> notes;
  for (const auto& [value, suspect] : suspects) {
    // Zero is the natural floor of counts and widths, and now and then a distant one.
    if (value == 0 && 2 * suspect.far_columns <= suspect.fields.size()) continue;
    const bool customary = is_customary_code(value) && suspect.far_columns > 0;
    if (!customary && (suspect.far_columns < 2 || !is_common(suspect.cells))) continue;
    const RowNumber rows = reader.count_rows_with(context, value, suspect.fields);
    if (!customary && !is_common(rows)) continue;
    std::vector<std::string> names;
    for (const Field& field : suspect.fields) names.push_back(reader.name(field.column));
    notes.push_back(
        {Note::Level::warning,
         fmt::format("{0} looks like a code for missing: it is in {1} of {2}, in {3} ({4}). Here "
                     "it counts as a real value; --missing {0} treats it as missing.",
                     value, count_text(rows), count_text(reader.rows(), "row"),
                     count_text(std::ssize(names), "column"), listed(names))});
    if (notes.size() == most_notes) break;
  }
  return notes;
}

}  // namespace lpexplain::io
