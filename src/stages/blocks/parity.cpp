#include "stages/blocks/parity.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

#include "base/lists.hpp"
#include "base/threads.hpp"
#include "jobs.hpp"

namespace lpexplain {
namespace {

constexpr double most_parity_sets = 1 << 18;
constexpr std::size_t word_rows = 64;
/// Only a set whose first word leans this many deviations has its other rows counted.
constexpr float first_word_deviations = 2.5F;

/// The widest sets of `features` that can all be tried, and how many that makes.
struct Reach {
  std::size_t width = 0;
  double sets = 0;

  explicit Reach(std::size_t features) {
    for (double of_width = 1; width < std::min(widest_block, features); ++width) {
      of_width *= static_cast<double>(features - width) / static_cast<double>(width + 1);
      if (sets + of_width > most_parity_sets) break;
      sets += of_width;
    }
  }
};

/// Each column as one bit a row: whether the value is high.
class Signs {
 public:
  Signs(const OrdinaryModel& model, std::size_t rows)
      : words_(model.features(), rows / word_rows), leans_(model.features()) {
    for (std::size_t feature = 0; feature < model.features(); ++feature) {
      // The median of a column of two values is one of them, and parts nothing.
      const float middle = (model.quantile(feature, 0.25) + model.quantile(feature, 0.75)) / 2;
      const std::span<const float> values = model.training().row(feature);
      for (std::size_t word = 0; word < words_.columns(); ++word) {
        std::uint64_t bits = 0;
        for (const float value : values.subspan(word * word_rows, word_rows)) {
          bits = 2 * bits + (value > middle ? 1 : 0);
        }
        words_(feature, word) = bits;
      }
      leans_[feature] = lean_of({feature});
    }
  }

  [[nodiscard]] std::size_t rows() const { return words_.columns() * word_rows; }
  [[nodiscard]] std::uint64_t first_word(std::size_t feature) const { return words_(feature, 0); }
  [[nodiscard]] float lean(std::size_t feature) const { return leans_[feature]; }

  /// The share of rows in which an even number of the features is high, less that of the others.
  /// For independent features it is the product of their own leans.
  [[nodiscard]] float lean_of(const FeatureSet& features) const {
    int odd = 0;
    for (std::size_t word = 0; word < words_.columns(); ++word) {
      std::uint64_t parities = 0;
      for (const std::size_t feature : features) parities ^= words_(feature, word);
      odd += std::popcount(parities);
    }
    return 1 - 2 * static_cast<float>(odd) / static_cast<float>(rows());
  }

 private:
  Matrix<std::uint64_t> words_;
  std::vector<float> leans_;
};

/// A walk over the sets that start with one feature and hold no correlated pair.
class ParitySearch {
 public:
  ParitySearch(const Signs& signs, const ColumnTerms& terms, Reach reach)
      : signs_(signs),
        terms_(terms),
        width_(reach.width),
        // A hundred searches of independent columns propose about one block.
        price_(2 * static_cast<float>(std::log(100 * reach.sets))),
        chance_square_(terms.price() / static_cast<float>(terms.rows)) {}

  ProposedBlock best_from(std::size_t feature) && {
    join(feature, count_from<std::size_t>(feature + 1, terms_.features()), 0, 1);
    return std::move(best_);
  }

 private:
  /// `parities`, of the first word, and `expected` lean are those of the set so far.
  void join(std::size_t feature, std::span<const std::size_t> later, std::uint64_t parities,
            float expected) {
    set_.push_back(feature);
    parities ^= signs_.first_word(feature);
    expected *= signs_.lean(feature);
    std::vector<std::size_t>& open = open_[set_.size()];
    open.clear();
    for (const std::size_t other : later) {
      if (!are_correlated(feature, other)) open.push_back(other);
    }
    for (std::size_t k = 0; k < open.size(); ++k) {
      if (set_.size() + 1 >= narrowest_block) try_with(open[k], parities, expected);
      if (set_.size() + 1 < width_) {
        join(open[k], std::span(open).subspan(k + 1), parities, expected);
      }
    }
    set_.pop_back();
  }

  void try_with(std::size_t feature, std::uint64_t parities, float expected) {
    expected *= signs_.lean(feature);
    const auto odd = static_cast<float>(std::popcount(parities ^ signs_.first_word(feature)));
    const float first_excess = 1 - 2 * odd / word_rows - expected;
    if (word_rows * first_excess * first_excess < first_word_deviations * first_word_deviations) {
      return;
    }
    set_.push_back(feature);
    const float excess = signs_.lean_of(set_) - expected;
    const float worth = static_cast<float>(signs_.rows()) * excess * excess - price_;
    if (worth > best_.worth) best_ = {set_, worth};
    set_.pop_back();
  }

  [[nodiscard]] bool are_correlated(std::size_t one, std::size_t other) const {
    const float correlation =
        terms_.correlations(one * terms_.per_feature, other * terms_.per_feature);
    return correlation * correlation > 2 * chance_square_;
  }

  const Signs& signs_;
  const ColumnTerms& terms_;
  std::size_t width_;
  float price_, chance_square_;
  FeatureSet set_;
  /// By the size of the set: the later features that are correlated with none of it.
  std::array<std::vector<std::size_t>, widest_block> open_;
  ProposedBlock best_;
};

}  // namespace

std::vector<ProposedBlock> propose_by_parity(const OrdinaryModel& model, const ColumnTerms& terms) {
  const Reach reach(model.features());
  if (reach.width < narrowest_block || terms.rows < word_rows) return {};
  const Signs signs(model, terms.rows);
  std::vector<ProposedBlock> blocks(model.features());
  parallel_for(blocks.size(), [&](std::size_t feature) {
    blocks[feature] = ParitySearch(signs, terms, reach).best_from(feature);
  });
  return blocks;
}

}  // namespace lpexplain
