// The three kinds of evidence: pair scores, contrast, and blocks of columns.
#pragma once

#include <memory>
#include <vector>

#include "model/contrast/combination.hpp"
#include "model/contrast/rule_search.hpp"
#include "model/plot_evidence.hpp"
#include "stages/rules/rules.hpp"
#include "stages/score/score.hpp"
#include "tasks/explain/table_sample.hpp"

namespace lpexplain {

/// Stage 1's scores, ranked and calibrated. Its parts refer to each other.
class RankedPairs {
 public:
  RankedPairs(const Engine& engine, const Options& options, ScoredRows scored,
              const RowSample& sample);
  RankedPairs(const RankedPairs&) = delete;
  RankedPairs& operator=(const RankedPairs&) = delete;

  [[nodiscard]] const PairEvidence& evidence() const { return evidence_; }

 private:
  ScoredRows scored_;
  Scores scores_;
  Controls controls_;
  PairEvidence evidence_;
};

/// Some columns of the sample, ready to set the outliers against the ordinary rows.
struct Contrast {
  Contrast(const Engine& engine, const RowSample& sample, std::vector<ColumnNumber> columns)
      : table(sample, std::move(columns)),
        symptoms(find_symptoms(table)),
        search(engine, table, symptoms) {}

  const ContrastTable table;
  const Symptoms symptoms;
  RuleSearch search;
  KnownRules known_rules;
};

/// For each outlier, the columns in which it is clearly odd only together. Empty for most.
using RowBlocks = std::vector<std::vector<ColumnNumber>>;

/// Null with fewer than two features, or if no outlier has values in two. `screens`: the pairs are
/// too many to give each a whole forest.
std::unique_ptr<RankedPairs> score_and_rank(const Engine& engine, const Options& options,
                                            const OrdinaryModel& model, const RowSample& sample,
                                            bool screens);

/// Looks for blocks among the outliers that nothing in `known` or in one column explains.
RowBlocks find_blocks(const Engine& engine, const OrdinaryModel& model, const TableSample& sample,
                      const PairEvidence& pairs, const Symptoms& symptoms,
                      std::span<const Combination> known);

/// One for each block that some outliers have.
std::vector<Combination> combinations_of(const RowBlocks& blocks);

}  // namespace lpexplain
