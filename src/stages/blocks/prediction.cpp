#include "stages/blocks/prediction.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/lists.hpp"
#include "base/threads.hpp"
#include "jobs.hpp"

namespace lpexplain {
namespace {

/// Forward selection for one term, by a Cholesky factor that gains a row with each predictor.
class Regression {
 public:
  Regression(const ColumnTerms& terms, std::size_t target)
      : terms_(terms),
        target_(target),
        factor_(widest_block - 1, terms.count()),
        covariances_(terms.correlations.row(target).begin(), terms.correlations.row(target).end()),
        variances_(terms.count(), 1 + own_noise) {
    join(target);
  }

  ProposedBlock grow() && {
    while (block_.features.size() < widest_block) {
      const auto [term, explained] = best_predictor();
      const float gain = -static_cast<float>(terms_.rows) * std::log1p(-explained / residual_);
      if (!(gain > terms_.price())) break;
      block_.worth += gain - terms_.price();
      residual_ -= explained;
      regress_on(term);
      join(term);
    }
    std::ranges::sort(block_.features);
    return std::move(block_);
  }

 private:
  struct Predictor {
    std::size_t term;
    float explained;
  };

  [[nodiscard]] Predictor best_predictor() const {
    Predictor best{target_, 0};
    for (std::size_t term = 0; term < covariances_.size(); ++term) {
      const float square = covariances_[term] * covariances_[term];
      if (square > best.explained * variances_[term]) best = {term, square / variances_[term]};
    }
    return best;
  }

  /// Takes what `term` explains out of every other.
  void regress_on(std::size_t term) {
    const std::size_t step = block_.features.size() - 1;
    const std::span<float> row = factor_.row(step);
    std::ranges::copy(terms_.correlations.row(term), row.begin());
    for (std::size_t earlier = 0; earlier < step; ++earlier) {
      const float weight = factor_(earlier, term);
      for (std::size_t k = 0; k < row.size(); ++k) row[k] -= weight * factor_(earlier, k);
    }
    const float scale = 1 / std::sqrt(variances_[term]), of_target = covariances_[term] * scale;
    for (std::size_t k = 0; k < row.size(); ++k) {
      row[k] *= scale;
      covariances_[k] -= of_target * row[k];
      variances_[k] -= row[k] * row[k];
    }
  }

  /// A column joins once: with no end to their variance, its terms explain nothing from here on.
  void join(std::size_t term) {
    const std::size_t feature = term / terms_.per_feature;
    block_.features.push_back(feature);
    std::fill_n(&variances_[feature * terms_.per_feature], terms_.per_feature, HUGE_VALF);
  }

  const ColumnTerms& terms_;
  std::size_t target_;
  Matrix<float> factor_;
  /// Of what the predictors leave of each term: with the target, and with itself.
  std::vector<float> covariances_, variances_;
  float residual_ = 1 + own_noise;
  ProposedBlock block_;
};

}  // namespace

std::vector<ProposedBlock> propose_by_prediction(const ColumnTerms& terms) {
  std::vector<ProposedBlock> blocks(terms.features());
  parallel_for(blocks.size(), [&](std::size_t feature) {
    for (std::size_t k = 0; k < terms.per_feature; ++k) {
      ProposedBlock block = Regression(terms, feature * terms.per_feature + k).grow();
      if (block.features.size() >= narrowest_block && block.worth > blocks[feature].worth) {
        blocks[feature] = std::move(block);
      }
    }
  });
  return blocks;
}

}  // namespace lpexplain
