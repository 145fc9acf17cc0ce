#include "report/scope.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/number_text.hpp"
#include "data/predicate.hpp"
#include "data/rule_text.hpp"

namespace lpexplain {
namespace {

std::vector<std::uint8_t> passing(const Clause& clause, const Matrix<double>& values,
                                  std::span<const CategoryCells> categories) {
  const ColumnCopies columns(values, categories, columns_in({&clause, 1}));
  return match_rows({&clause, 1}, columns.views());
}

}  // namespace

Scope::Scope(const PlotData& data, const Section& section, const PictureView& view)
    : outliers(data.rows.size(), 1), ordinary(data.ordinary.rows(), 1), members(section.rows) {
  const std::size_t columns = section.cause.columns.size();
  if (view.kind == Picture::Kind::profile && view.columns.size() < columns) {
    sentence = fmt::format("The first {} of the {} columns that set it apart.", view.columns.size(),
                           count_text(static_cast<std::int64_t>(columns)));
  }
  if (view.given.empty()) return;
  outliers = passing(view.given, data.values, data.categories);
  ordinary = passing(view.given, data.ordinary, data.ordinary_categories);
  std::erase_if(members, [&](std::size_t row) { return outliers[row] == 0; });
  sentence =
      fmt::format("Only rows where {}: {} of the group's {}, and {} of {}{}.",
                  spell_rule({view.given}, data.table).text, count_text(std::ssize(members)),
                  count_text(std::ssize(section.rows)), count_text(std::ranges::count(ordinary, 1)),
                  std::ssize(ordinary) < data.ordinary_count ? "a sample of " : "",
                  count_text(std::ssize(ordinary), "ordinary row"));
}

}  // namespace lpexplain
