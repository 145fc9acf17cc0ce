#include "stages/blocks/blocks.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "runtime/host_engine.hpp"
#include "runtime/random.hpp"

namespace lpexplain::test {
namespace {

using testing::Each;
using testing::Field;

double bell(RandomStream& random) {
  return std::sqrt(-2 * std::log1p(-random.unit())) *
         std::cos(2 * std::numbers::pi * random.unit());
}

/// Rewrites some cells, which come bell-shaped, to keep a law or to break it. A row that breaks it
/// is ordinary in any fewer of them.
using Law = std::function<void(std::span<double> cells, bool broken, RandomStream&)>;

void last_is_the_sum(std::span<double> cells, bool broken, RandomStream& /*random*/) {
  if (broken) std::ranges::transform(cells, cells.begin(), [](double x) { return x / 2; });
  const double sum = std::accumulate(cells.begin(), cells.end() - 1, 0.0);
  cells.back() = sum + 0.1 * cells.back() - (broken ? std::copysign(1.5, sum) : 0);
}

void one_is_idle(std::span<double> cells, bool broken, RandomStream& random) {
  for (double& cell : cells) cell = broken ? 0.6 + 0.4 * random.unit() : random.unit();
  if (!broken) cells[random.below(cells.size())] = 0.02 * bell(random);
}

void lies_on_a_sphere(std::span<double> cells, bool broken, RandomStream& random) {
  const double length =
      std::sqrt(std::inner_product(cells.begin(), cells.end(), cells.begin(), 0.0));
  for (double& cell : cells) cell = cell / length * (broken ? 0.2 : 1) + 0.02 * bell(random);
}

void an_even_number_is_on(std::span<double> cells, bool broken, RandomStream& random) {
  bool odd = broken;
  for (double& cell : cells) {
    const bool on = &cell == &cells.back() ? odd : random.below(2) == 1;
    odd = odd != on;
    cell = 0.1 * cell + (on ? 1 : 0);
  }
}

/// The outliers break a law in the columns from `first` on.
struct LawTable {
  static constexpr std::size_t first = 1;
  Law law = last_is_the_sum;
  std::size_t width = 3;
  std::size_t columns = 12;
  std::size_t ordinary = 1200;
  std::size_t outliers = 20;
  bool broken = true;
  double common = 0;  ///< How much of one factor all columns hold.
  std::function<double(double, RandomStream&)> spoil = [](double cell, auto&) { return cell; };
  std::uint64_t seed = 0;

  [[nodiscard]] Matrix<double> rows(std::size_t count, bool are_outliers) const {
    RandomStream random(seed, Purpose::self_check, are_outliers ? 1 : 0);
    Matrix<double> cells(count, columns);
    for (std::size_t k = 0; k < count; ++k) {
      const double factor = common * bell(random);
      for (double& cell : cells.row(k)) cell = factor + bell(random);
      law(cells.row(k).subspan(first, width), are_outliers && broken, random);
      for (double& cell : cells.row(k)) cell = spoil(cell, random);
    }
    return cells;
  }

  [[nodiscard]] RowSample sample() const {
    return {.outliers = rows(outliers, true), .ordinary = rows(ordinary, false)};
  }

  [[nodiscard]] std::vector<std::size_t> planted() const {
    return count_from<std::size_t>(first, first + width);
  }
};

std::vector<BlockFinding> block_causes(const RowSample& sample, const Indices& wanted) {
  const OrdinaryModel model(sample, count_to<ColumnNumber>(sample.ordinary.columns()));
  return find_block_causes(host_engine(), model, model.scaled({{sample.outliers}}), wanted);
}

std::vector<BlockFinding> block_causes(const RowSample& sample) {
  return block_causes(sample, count_to(sample.outliers.rows()));
}

double share_of(const std::vector<BlockFinding>& findings, const auto& is_of_kind) {
  return static_cast<double>(std::ranges::count_if(findings, is_of_kind)) /
         static_cast<double>(findings.size());
}

double share_named_right(const LawTable& table) {
  return share_of(block_causes(table.sample()), [&](const BlockFinding& found) {
    return found.clear && found.strength > 1 && found.features == table.planted();
  });
}

double sometimes_missing(double cell, RandomStream& random) {
  return random.below(10) == 0 ? NAN : cell;
}

TEST(Blocks, NameTheColumnsOfABrokenLaw) {
  for (const std::size_t width : {3, 4, 5}) {
    SCOPED_TRACE(width);
    EXPECT_GE(share_named_right({last_is_the_sum, width}), 0.9);
    EXPECT_GE(share_named_right({one_is_idle, width}), 0.9);
  }
}

TEST(Blocks, NeedNoStraightLineBetweenTheirColumns) {
  EXPECT_GE(share_named_right({lies_on_a_sphere, 3}), 0.9);
  EXPECT_GE(share_named_right({lies_on_a_sphere, 4}), 0.9);
}

TEST(Blocks, NeedNoDependenceBetweenAnyFewerColumns) {
  for (const std::size_t width : {3, 4, 5}) {
    EXPECT_GE(share_named_right({an_even_number_is_on, width}), 0.9) << width;
  }
}

TEST(Blocks, ShedWhatARowCanDoWithoutWhereAllColumnsDepend) {
  for (const std::size_t width : {2, 3, 4}) {
    EXPECT_GE(share_named_right({.width = width, .common = 1}), 0.85) << width;
  }
}

TEST(Blocks, AreFoundAmongVeryManyColumns) {
  EXPECT_GE(share_named_right({.width = 4, .columns = 700, .ordinary = 500}), 0.9);
}

TEST(Blocks, AreFoundInASmallTable) { EXPECT_GE(share_named_right({.ordinary = 200}), 0.9); }

TEST(Blocks, CallAtMostAboutOneOrdinaryRowInAHundredClear) {
  const std::vector<decltype(LawTable::spoil)> spoilers{
      LawTable().spoil,
      [](double cell, auto&) { return std::exp(cell); },
      [](double cell, auto&) { return std::round(cell / 2); },
      [](double cell, RandomStream& random) { return cell / (0.001 + random.unit()); },
      [](double cell, RandomStream& random) { return random.below(2) == 0 ? NAN : cell; },
  };
  for (const auto& spoil : spoilers) {
    SCOPED_TRACE(&spoil - spoilers.data());
    std::vector<BlockFinding> findings;
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
      const LawTable table{.columns = 20,
                           .outliers = 400,
                           .broken = false,
                           .common = 1,
                           .spoil = spoil,
                           .seed = seed};
      std::ranges::move(block_causes(table.sample()), std::back_inserter(findings));
    }
    EXPECT_LE(share_of(findings, &BlockFinding::clear), 0.015);
    EXPECT_THAT(share_of(findings, [](const auto& found) { return !found.features.empty(); }),
                testing::AllOf(testing::Gt(0.01), testing::Lt(0.075)));
  }
}

TEST(Blocks, HoldARowThatHasAllTheirValuesAndNoOther) {
  const LawTable table{.columns = 4, .outliers = 60, .spoil = sometimes_missing};
  RowSample sample = table.sample();
  for (std::size_t k = 0; k < sample.ordinary.rows(); ++k) sample.ordinary(k, 0) = NAN;
  const std::vector<BlockFinding> findings = block_causes(sample);
  for (std::size_t k = 0; k < findings.size(); ++k) {
    if (std::isnan(sample.outliers(k, 1) + sample.outliers(k, 2) + sample.outliers(k, 3))) {
      EXPECT_EQ(findings[k], BlockFinding());
    } else {
      EXPECT_EQ(findings[k].features, table.planted());
    }
  }
}

TEST(Blocks, BlameAHugeValueOnItsColumnAlone) {
  RowSample sample = LawTable{.outliers = 1, .broken = false}.sample();
  sample.outliers(0, 2) = 1e300;
  sample.ordinary(400, 3) = -1e300;
  const BlockFinding found = block_causes(sample).front();
  EXPECT_TRUE(found.clear && std::isfinite(found.strength));
  EXPECT_THAT(found.features, testing::ElementsAre(2));
}

TEST(Blocks, GiveNoVerdictThatTheOrdinaryRowsAreTooFewFor) {
  EXPECT_THAT(block_causes(LawTable{.ordinary = 37}.sample()), Each(BlockFinding()));
  const LawTable table{.ordinary = 150};
  EXPECT_THAT(block_causes(table.sample()),
              Each(testing::AllOf(Field(&BlockFinding::features, table.planted()),
                                  Field(&BlockFinding::clear, false))));
}

TEST(Blocks, LeaveIndependentColumnsAndPairsToThePlots) {
  RowSample independent = LawTable{.law = [](auto&&...) {}}.sample();
  independent.outliers(0, 2) = 100;
  EXPECT_THAT(block_causes(independent), Each(BlockFinding()));
  EXPECT_THAT(block_causes(LawTable{.width = 1, .columns = 2, .common = 3}.sample()),
              Each(BlockFinding()));
}

TEST(Blocks, AnswerForARowAlikeInAnyCompanyAndOnAnyThreads) {
  const RowSample sample = LawTable{.outliers = 4200, .common = 1}.sample();
  std::vector<BlockFinding> on_one, on_five;
  with_threads(1, [&] { on_one = block_causes(sample); });
  with_threads(5, [&] { on_five = block_causes(sample); });
  EXPECT_EQ(on_one, on_five);
  EXPECT_THAT(block_causes(sample, {4199, 7}), testing::ElementsAre(on_one[4199], on_one[7]));
  EXPECT_THAT(block_causes(sample, {}), testing::IsEmpty());
}

}  // namespace
}  // namespace lpexplain::test
