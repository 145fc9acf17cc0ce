#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bayes/likelihood.hpp"
#include "data/vocabulary.hpp"

namespace lpexplain {

/// The likelihood of a bag of tokens: each has (count + α) / (class total + α x vocabulary). A
/// category is a bag of one token.
class Multinomial {
 public:
  using Cells = std::span<const std::string_view>;

  Multinomial(ColumnKind kind, double alpha) : kind_(kind), alpha_(alpha) {}

  void insert_class(std::size_t position);
  void learn(Cells cells, const ClassRows& members);
  /// `positions` says where each of `other`'s classes stands here.
  void merge(const Multinomial& other, std::span<const std::size_t> positions);

  /// `scores` is classes x rows.
  void add_log_likelihoods(Cells cells, Matrix<double>& scores) const;
  [[nodiscard]] std::vector<Evidence> evidence(const Cell& cell, RivalClasses rivals) const;

  [[nodiscard]] bool knows(std::string_view token) const {
    return id_of(token) != Vocabulary::absent;
  }
  [[nodiscard]] std::vector<std::string_view> tokens() const { return vocabulary_.tokens(); }
  /// Each class that has the token, with its count. They ascend.
  [[nodiscard]] std::vector<std::pair<std::size_t, std::uint64_t>> counts(std::uint32_t id) const;
  /// The token's position in `tokens`, where it is added if new.
  std::uint32_t add_token(std::string_view token);
  void add_count(std::size_t class_index, std::uint32_t id, std::uint64_t count);

 private:
  /// A class keeps its slot when another is put before it.
  struct Tally {
    std::uint32_t slot = 0;
    std::uint64_t count = 0;
    double log_numerator = 0;  ///< log((count + α) / α), kept so that prediction only adds.
  };

  struct Class {
    std::uint32_t slot = 0;
    std::uint64_t total = 0;
  };

  /// A category is the same with an accent apart from its letter, a no-break space, or as TRUE
  /// or 1.0.
  [[nodiscard]] std::string usual_form(std::string_view token) const;
  /// A value that was never learned stands for the one that it alone looks like.
  [[nodiscard]] std::uint32_t id_of(std::string_view token) const;
  [[nodiscard]] bool matches_look_alikes() const;
  [[nodiscard]] double log_numerator(std::uint64_t count) const;
  [[nodiscard]] double log_denominator(const Class& of_class) const;
  [[nodiscard]] double log_numerator(const Class& of_class, std::uint32_t id) const;

  ColumnKind kind_;
  double alpha_;
  Vocabulary vocabulary_;
  std::map<std::string, std::uint32_t> by_plain_form_;  ///< Absent where several tokens share one.
  std::vector<Class> classes_;
  std::vector<std::uint32_t> class_of_slot_;
  /// For each token, by slot. Only counts above 0 are held, as most classes lack most words.
  std::vector<std::vector<Tally>> tallies_;
  std::vector<std::uint32_t> pending_;  ///< For each token, while it is learning. Else all 0.
};

}  // namespace lpexplain
