#include "stages/rules/category_limits.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

namespace lpexplain {
namespace {

constexpr std::size_t most_values = 8;

/// The rows with some values of a category, and the limit that suits them.
struct Part {
  std::vector<std::string> values;
  RowLists rows;
  PlacedLimit placed;
};

class LimitSplitter {
 public:
  LimitSplitter(const FoundClause& found, std::size_t position, const ContrastTable& table,
                const RowLists& rows, const Contest& contest)
      : found_(found), position_(position), table_(table), contest_(contest) {
    Clause others = found.clause();
    others.erase(others.begin() + position);
    rows_ = rows.passing(others, table.views());
  }

  /// The strictest limit needs no category: whatever passes it passes the others too.
  [[nodiscard]] std::optional<FoundRule> split_by(ColumnNumber column) const {
    std::vector<Part> parts = parts_of(*table_.views().category(column));
    if (parts.size() < 2 || parts.size() > most_values) return {};
    const double sign = limit().test == Predicate::Test::at_least ? 1 : -1;
    for (Part& part : parts) {
      if (!place(part)) return {};
    }
    std::ranges::sort(parts, {}, [&](const Part& part) {
      return std::pair(sign * part.placed.limit, part.values);
    });

    // Neighbours share a limit unless their own two save half the price of a clause.
    const double price =
        std::log(static_cast<double>(table_.columns().size() * parts.size() * 2 * most_cuts));
    for (std::size_t k = parts.size() - 1; k > 0; --k) {
      Part both = joined(parts[k - 1], parts[k]);
      place(both);
      const RowCounts apart = total(parts), together = apart - parts[k - 1].placed.passing -
                                                       parts[k].placed.passing +
                                                       both.placed.passing;
      if (contest_.gain_of(apart) - contest_.gain_of(together) > price / 2) continue;
      parts[k - 1] = std::move(both);
      parts.erase(parts.begin() + k);
    }

    FoundRule rule{.price = found_.price() + price * static_cast<double>(parts.size() - 1),
                   .words = found_.words() + 1};
    for (Part& part : parts) {
      Clause& clause = rule.clauses.emplace_back(found_.clause());
      clause[position_].limit = part.placed.limit;
      std::ranges::sort(part.values);
      if (&part != &parts.back())
        clause.push_back({.column = column, .test = Predicate::Test::in, .values = part.values});
    }
    RowLists left = rows_;
    for (const Clause& clause : rule.clauses)
      left = left.without(left.passing(clause, table_.views()));
    rule.passing = rows_.counts() - left.counts();
    return rule;
  }

 private:
  [[nodiscard]] const Predicate& limit() const { return found_.conditions[position_].predicate; }

  /// One for each value that a member has.
  [[nodiscard]] std::vector<Part> parts_of(const CategoryCells& cells) const {
    std::vector<Part> parts;
    Indices slots(cells.values.size() + 1, -1);
    for (const std::int32_t row : rows_.members) {
      if (cells.codes[row] == CategoryCells::missing) continue;
      std::int32_t& slot = slots[cells.codes[row] + 1];
      if (slot < 0) {
        slot = static_cast<std::int32_t>(parts.size());
        parts.push_back({{std::string(cells.text(row))}});
      }
      parts[slot].rows.members.push_back(row);
    }
    if (parts.size() > most_values) return parts;
    for (const std::int32_t row : rows_.ordinary) {
      if (const std::int32_t slot = slots[cells.codes[row] + 1]; slot >= 0)
        parts[slot].rows.ordinary.push_back(row);
    }
    return parts;
  }

  bool place(Part& part) const {
    const RowCounts before = part.rows.passing({&limit(), 1}, table_.views()).counts();
    const Contest beside_the_rest{contest_.gain, contest_.all, found_.passing - before};
    const std::size_t members = part.rows.members.size();
    const auto placed =
        place_limit(limit(), table_.views(), part.rows, beside_the_rest, members / 2, members);
    if (placed) part.placed = *placed;
    return placed.has_value();
  }

  static Part joined(Part first, const Part& second) {
    const auto append = [](auto& to, const auto& more) {
      to.insert(to.end(), more.begin(), more.end());
    };
    append(first.values, second.values);
    append(first.rows.members, second.rows.members);
    append(first.rows.ordinary, second.rows.ordinary);
    return first;
  }

  static RowCounts total(const std::vector<Part>& parts) {
    RowCounts sum;
    for (const Part& part : parts) sum = sum + part.placed.passing;
    return sum;
  }

  const FoundClause& found_;
  std::size_t position_;
  const ContrastTable& table_;
  const Contest& contest_;
  RowLists rows_;  ///< Those that pass the clause's other conditions.
};

}  // namespace

FoundRule with_limits_by_category(const FoundClause& found, const ContrastTable& table,
                                  const RowLists& rows, const Contest& contest,
                                  std::span<const ColumnNumber> columns) {
  const auto worth = [&](const FoundRule& rule) {
    return RuleSearch::worth(contest, rule.passing, rule.price, rule.words);
  };
  FoundRule best{{found.clause()}, found.price(), found.words(), found.passing};
  std::vector<ColumnNumber> categories(columns.begin(), columns.end());
  std::erase_if(categories, [&](ColumnNumber column) {
    return table.views().category(column) == nullptr || contains(columns_in(best.clauses), column);
  });
  const FoundRule faultless{{}, found.price(), found.words() + 1, {rows.members.size(), 0}};
  if (categories.empty() || found.conditions.size() == most_conditions ||
      worth(faultless) <= worth(best))
    return best;

  for (std::size_t position = 0; position < found.conditions.size(); ++position) {
    if (!found.conditions[position].predicate.has_limit()) continue;
    const LimitSplitter splitter(found, position, table, rows, contest);
    for (const ColumnNumber column : categories) {
      if (auto rival = splitter.split_by(column); rival && worth(*rival) > worth(best))
        best = std::move(*rival);
    }
  }
  return best;
}

}  // namespace lpexplain
