// Which known group, if any, a row belongs to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/group_region.hpp"
#include "model/oddness/row_findings.hpp"
#include "tasks/assign/baseline.hpp"
#include "tasks/assign/new_rows.hpp"

namespace lpexplain {

struct Filing {
  std::size_t group = 0;
  double probability = 1;
  std::optional<FeaturePair> plot;
};

class KnownGroups {
 public:
  /// Both must outlive it. Throws InputError if the model is damaged.
  KnownGroups(const ExplanationModel& model, const Baseline& baseline);

  /// Tries the rules on `rows`, to which the calls below then refer.
  void take(const NewRows& rows);

  /// `finding` is null unless the row is odd by itself.
  [[nodiscard]] std::optional<Filing> file(std::size_t row, double rarity,
                                           const RowFinding* finding) const;

  /// A clear group that the row may or may not be in, for all that its values show.
  [[nodiscard]] std::optional<std::size_t> left_open(std::size_t row) const;

 private:
  struct Plot {
    FeaturePair pair;
    GroupRegion region;
    float bar;  ///< Hardly any ordinary row gets a larger bonus.
  };
  struct Group {
    const KnownGroup& known;
    bool rule_suffices = false;
    std::vector<Plot> plots;
    RowFilter kinds;  ///< The rule but for its limits. Empty if that leaves out no row.
    std::vector<ColumnNumber> expected;  ///< The rule's columns that most ordinary rows have.
    std::vector<std::uint8_t> passes, may_pass;  ///< For each row. Empty for none.
    std::vector<std::uint8_t> is_of_its_kind;    ///< It passes `kinds`.
  };

  [[nodiscard]] const Plot* plot_with(const Group& group, std::size_t row, bool is_odd) const;

  const Baseline& baseline_;
  std::vector<Group> groups_;
  const NewRows* rows_ = nullptr;
};

}  // namespace lpexplain
