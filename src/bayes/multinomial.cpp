#include "bayes/multinomial.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "base/unicode.hpp"
#include "bayes/tokens.hpp"
#include "data/no_break_space.hpp"

namespace lpexplain {

void Multinomial::insert_class(std::size_t position) {
  classes_.insert(classes_.begin() + position, {static_cast<std::uint32_t>(classes_.size())});
  class_of_slot_.resize(classes_.size());
  for (auto k = static_cast<std::uint32_t>(position); k < classes_.size(); ++k)
    class_of_slot_[classes_[k].slot] = k;
}

std::uint32_t Multinomial::add_token(std::string_view token) {
  const std::uint32_t id = vocabulary_.find_or_add(token);
  if (id == tallies_.size() && matches_look_alikes()) {
    const auto [alike, is_first] = by_plain_form_.emplace(plain_form(token), id);
    if (!is_first) alike->second = Vocabulary::absent;
  }
  tallies_.resize(vocabulary_.size());
  return id;
}

std::vector<std::pair<std::size_t, std::uint64_t>> Multinomial::counts(std::uint32_t id) const {
  std::vector<std::pair<std::size_t, std::uint64_t>> found;
  for (const Tally& tally : tallies_[id])
    found.emplace_back(class_of_slot_[tally.slot], tally.count);
  std::ranges::sort(found);
  return found;
}

void Multinomial::learn(Cells cells, const ClassRows& members) {
  // Looking all tokens up before counting any lets the look-ups overlap.
  std::vector<std::uint32_t> ids;
  ids.reserve(members.rows.size());
  Tokenizer tokenizer(kind_);
  for (const std::size_t row : members.rows) {
    tokenizer.split(cells[row], [&](std::string_view token) {
      const std::uint32_t id = vocabulary_.find(token);
      ids.push_back(id != Vocabulary::absent ? id : add_token(usual_form(token)));
    });
  }

  // One search and one logarithm for each distinct token, not for each occurrence.
  pending_.resize(vocabulary_.size());
  std::vector<std::uint32_t> distinct;
  for (const std::uint32_t id : ids) {
    if (pending_[id]++ == 0) distinct.push_back(id);
  }
  for (const std::uint32_t id : distinct)
    add_count(members.class_index, id, std::exchange(pending_[id], 0));
}

void Multinomial::merge(const Multinomial& other, std::span<const std::size_t> positions) {
  const std::vector<std::string_view> tokens = other.tokens();
  for (std::size_t theirs = 0; theirs < tokens.size(); ++theirs) {
    const std::uint32_t id = add_token(tokens[theirs]);
    for (const Tally& tally : other.tallies_[theirs])
      add_count(positions[other.class_of_slot_[tally.slot]], id, tally.count);
  }
}

void Multinomial::add_count(std::size_t class_index, std::uint32_t id, std::uint64_t count) {
  if (count == 0) return;
  Class& of_class = classes_[class_index];
  std::vector<Tally>& tallies = tallies_[id];
  auto tally = std::ranges::lower_bound(tallies, of_class.slot, {}, &Tally::slot);
  if (tally == tallies.end() || tally->slot != of_class.slot)
    tally = tallies.insert(tally, {of_class.slot});
  tally->count += count;
  tally->log_numerator = log_numerator(tally->count);
  of_class.total += count;
}

void Multinomial::add_log_likelihoods(Cells cells, Matrix<double>& scores) const {
  struct Occurrence {
    std::uint32_t row;
    std::uint32_t id;
  };
  std::vector<Occurrence> known;
  known.reserve(cells.size());
  Tokenizer tokenizer(kind_);
  for (std::uint32_t row = 0; row < cells.size(); ++row) {
    tokenizer.split(cells[row], [&](std::string_view token) {
      const std::uint32_t id = id_of(token);
      if (id != Vocabulary::absent) known.push_back({row, id});
    });
  }
  std::vector<double> lengths(cells.size());
  for (const auto [row, id] : known) {
    ++lengths[row];
    for (const Tally& tally : tallies_[id])
      scores(class_of_slot_[tally.slot], row) += tally.log_numerator;
  }
  for (std::size_t k = 0; k < classes_.size() && !known.empty(); ++k) {
    const double denominator = log_denominator(classes_[k]);
    const std::span<double> score = scores.row(k);
    for (std::size_t row = 0; row < lengths.size(); ++row) score[row] -= lengths[row] * denominator;
  }
}

std::vector<Evidence> Multinomial::evidence(const Cell& cell, RivalClasses rivals) const {
  const Class& winner = classes_[rivals.winner];
  const Class& runner_up = classes_[rivals.runner_up];
  const double denominators = log_denominator(winner) - log_denominator(runner_up);
  std::map<std::string, double> weights;
  Tokenizer(kind_).split(cell.text, [&](std::string_view token) {
    const std::uint32_t id = id_of(token);
    if (id != Vocabulary::absent) {
      weights[std::string(token)] +=
          log_numerator(winner, id) - log_numerator(runner_up, id) - denominators;
    }
  });
  std::vector<Evidence> evidence;
  evidence.reserve(weights.size());
  for (const auto& [token, weight] : weights)
    evidence.push_back({.value = token, .weight = weight});
  return evidence;
}

std::string Multinomial::usual_form(std::string_view token) const {
  if (kind_ == ColumnKind::category) token = value_form(token);
  const bool is_ascii = std::ranges::all_of(token, [](char c) { return (c & 0x80) == 0; });
  if (is_ascii || kind_ == ColumnKind::text) return std::string(token);
  std::string room;
  return composed(kind_ == ColumnKind::category ? with_plain_spaces(token, room) : token);
}

std::uint32_t Multinomial::id_of(std::string_view token) const {
  std::uint32_t id = vocabulary_.find(token);
  if (id == Vocabulary::absent) id = vocabulary_.find(usual_form(token));
  if (id != Vocabulary::absent || !matches_look_alikes()) return id;
  const auto alike = by_plain_form_.find(plain_form(token));
  return alike == by_plain_form_.end() ? Vocabulary::absent : alike->second;
}

bool Multinomial::matches_look_alikes() const {
  // More values than this are keys, in which letter case may be all that differs.
  constexpr std::size_t most_values = 1000;
  return kind_ == ColumnKind::category && vocabulary_.size() <= most_values;
}

double Multinomial::log_numerator(std::uint64_t count) const {
  return std::log(static_cast<double>(count) / alpha_ + 1);
}

double Multinomial::log_numerator(const Class& of_class, std::uint32_t id) const {
  const auto tally = std::ranges::find(tallies_[id], of_class.slot, &Tally::slot);
  return tally == tallies_[id].end() ? 0 : tally->log_numerator;
}

double Multinomial::log_denominator(const Class& of_class) const {
  return std::log(static_cast<double>(of_class.total) / alpha_ +
                  static_cast<double>(vocabulary_.size()));
}

}  // namespace lpexplain
