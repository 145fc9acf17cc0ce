#include "model/contrast/terms.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>

#include "base/number_text.hpp"
#include "base/radix_sort.hpp"
#include "model/column_scale.hpp"
#include "model/contrast/covariance.hpp"
#include "model/contrast/relations.hpp"

namespace lpexplain {
namespace {

using Form = Predicate::Term;

/// Pairs have room of their own, so that they cannot crowd out a column.
constexpr std::size_t most_of_columns = 512, most_of_pairs = 512;
/// Enough outliers to place the cuts, and enough ordinary rows to see how two columns relate.
constexpr std::size_t rows_for_cuts = 4096, rows_for_trends = 1024, cells_for_trends = 1 << 16;

/// Cuts for `values`, which ascend: all distinct ones, or quantiles that crowd towards both ends.
std::vector<float> cuts_for(const std::vector<float>& values) {
  std::vector<float> cuts;
  std::ranges::unique_copy(values, std::back_inserter(cuts));
  if (cuts.size() <= most_cuts) return cuts;
  cuts.clear();
  for (std::size_t k = 0; k < most_cuts; ++k) {
    const double even = static_cast<double>(k) / (most_cuts - 1);
    const double share = (even + even * even * (3 - 2 * even)) / 2;
    cuts.push_back(values[std::lround(share * static_cast<double>(values.size() - 1))]);
  }
  return sorted_distinct(std::move(cuts));
}

/// Whole numbers with few values may be codes, whose order means nothing.
void list_codes(std::span<const double> column, std::size_t outliers, Term& term) {
  constexpr std::size_t most_codes = 32;
  std::vector<double> codes, own;
  for (std::size_t row = 0; row < column.size(); ++row) {
    const double value = column[row];
    if (std::isnan(value) || contains(codes, value)) continue;
    if (value != std::trunc(value) || codes.size() == most_codes) return;
    codes.push_back(value);
    if (row < outliers) own.push_back(value);
  }
  std::ranges::sort(own);
  term.values.resize(bins_of_a_term);
  for (std::size_t k = 0; k < own.size(); ++k) term.values[2 * k + 1] = number_text(own[k]);
  std::ranges::sort(codes);
  const auto are_neighbours = [](double a, double b) { return b - a == 1; };
  term.is_setting =
      codes.size() > 2 && std::ranges::adjacent_find(codes, are_neighbours) == codes.end();
}

/// Writes a numeric term's values and cuts.
void lay_out(const ContrastTable& table, Term& term, float* values, float* cuts) {
  std::vector<double> exact(table.rows());
  const TermValues of_row(term.shape, table.views());
  for (std::size_t row = 0; row < exact.size(); ++row) exact[row] = of_row(row);
  const std::span<const double> all = exact;
  std::ranges::transform(exact, values, fit_scale(all.subspan(table.outliers()), all));

  if (term.shape.term == Form::column) list_codes(exact, table.outliers(), term);
  std::vector<float> own(values, values + table.outliers());
  // Each code needs its cut, however rare it is.
  if (term.values.empty()) own = thinned(own, rows_for_cuts);
  std::erase_if(own, [](float value) { return std::isnan(value); });
  radix_sort(own);
  const std::vector<float> found = cuts_for(own);
  std::ranges::copy(found, cuts);
  // Two codes may be one float, and then the bins are not those of the codes.
  if (std::ranges::count_if(term.values, std::not_fn(&std::string::empty)) != std::ssize(found))
    term.values.clear();
}

/// A category's commonest values among the outliers get a bin each, and all others the first.
void lay_out(const ContrastTable& table, const CategoryCells& cells, Term& term, float* values,
             float* cuts) {
  std::vector<std::size_t> counts(cells.values.size());
  for (const std::int32_t code : std::span(cells.codes).first(table.outliers())) {
    if (code != CategoryCells::missing) ++counts[code];
  }
  Indices codes = count_to(counts.size());
  std::erase_if(codes, [&](std::int32_t code) { return counts[code] == 0; });
  std::ranges::sort(codes, [&](std::int32_t a, std::int32_t b) {
    return std::tie(counts[b], cells.values[a]) < std::tie(counts[a], cells.values[b]);
  });
  codes.resize(std::min(codes.size(), 2 * most_cuts));

  term.ordered = false;
  term.values.resize(bins_of_a_term);
  std::vector<float> bins(cells.values.size());
  for (std::size_t k = 0; k < codes.size(); ++k) {
    term.values[k + 1] = cells.values[codes[k]];
    bins[codes[k]] = static_cast<float>(k + 1);
  }
  for (std::size_t k = 0; k < most_cuts; ++k) cuts[k] = static_cast<float>(2 * k + 1);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    values[row] = cells.codes[row] == CategoryCells::missing ? NAN : bins[cells.codes[row]];
  }
}

/// The rows that pass a test with no limit lie in the bin `passing_bin`.
void lay_out_test(const ContrastTable& table, Term& term, float* values, float* cuts) {
  const Clause clause{term.shape};
  std::ranges::copy(match_rows({&clause, 1}, table.views()), values);
  cuts[0] = 1;
  term.ordered = false;
}

}  // namespace

Terms::Terms(const Engine& engine, const ContrastTable& table) : engine_(engine), table_(table) {
  constexpr std::size_t forms_of_a_pair = 5;
  const std::size_t columns = table.columns().size();
  // The ordinary rows alone propose a relation, so it costs no more than a column.
  std::vector<Term> relations;
  for (Predicate& shape : usual_relations(table))
    relations.push_back({std::move(shape), std::log(static_cast<double>(columns))});
  const std::size_t room = relations.size() + std::min(most_of_columns, columns) +
                           std::min(most_of_pairs, forms_of_a_pair * columns * columns / 2);
  bins_ = engine.matrix<std::uint8_t>(room, table.rows());
  if (engine.backend.is_host()) ordinary_counts_ = Matrix<std::int32_t>(room, bins_of_a_term);
  relations_ = add(std::move(relations));
}

Indices Terms::of_relations(std::span<const ColumnNumber> columns) const {
  Indices found = relations_;
  std::erase_if(found, [&](std::int32_t term) {
    return !std::ranges::all_of(columns_of(terms_[term].shape),
                                [&](ColumnNumber column) { return contains(columns, column); });
  });
  return found;
}

Indices Terms::of_columns(std::span<const ColumnNumber> columns) {
  std::vector<Term> fresh;
  for (const ColumnNumber column : columns) {
    if (by_column_.try_emplace(column).second)
      fresh.push_back({{.column = column}, std::log(static_cast<double>(table_.columns().size()))});
  }
  fresh.resize(
      std::min(fresh.size(), most_of_columns - (terms_.size() - pair_terms_ - relations_.size())));
  for (const std::int32_t term : add(std::move(fresh)))
    by_column_[terms_[term].shape.column] = {term};
  Indices found;
  for (const ColumnNumber column : columns)
    std::ranges::copy(by_column_[column], std::back_inserter(found));
  return sorted_distinct(std::move(found));
}

Indices Terms::of_pairs(std::span<const ColumnPair> pairs) {
  std::vector<ColumnPair> unknown;
  for (const ColumnPair& pair : pairs) {
    if (by_pair_.try_emplace(pair).second) unknown.push_back(pair);
  }
  std::vector<std::vector<Term>> forms(unknown.size());
  parallel_for(unknown.size(), [&](std::size_t k) { forms[k] = forms_of(unknown[k]); });
  std::vector<Term> fresh;
  for (const std::vector<Term>& some : forms) fresh.insert(fresh.end(), some.begin(), some.end());
  fresh.resize(std::min(fresh.size(), most_of_pairs - pair_terms_));
  pair_terms_ += fresh.size();
  for (const std::int32_t term : add(std::move(fresh)))
    by_pair_[std::minmax(terms_[term].shape.column, terms_[term].shape.other)].push_back(term);
  Indices found;
  for (const ColumnPair& pair : pairs) std::ranges::copy(by_pair_[pair], std::back_inserter(found));
  return sorted_distinct(std::move(found));
}

std::vector<Term> Terms::forms_of(ColumnPair pair) const {
  const auto [x, y] = pair;
  const double price = price_of_pair(table_);
  std::vector<Term> forms;
  const auto add_form = [&](ColumnNumber column, Form form, ColumnNumber other, double slope) {
    forms.push_back({{.column = column, .term = form, .other = other, .slope = slope}, price});
  };
  const auto none_are = [&](ColumnNumber column, auto order) {
    return std::ranges::none_of(table_.views().numbers[column],
                                [&](double value) { return order(value, 0); });
  };

  // Columns whose spreads are far apart hardly share a unit, and the wider would decide alone.
  const Covariance scatter(table_, pair, table_.ordinary());
  constexpr double most_spread_ratio = 4;
  const bool share_a_unit =
      std::abs(std::log(scatter.yy / scatter.xx)) <= 2 * std::log(most_spread_ratio);
  if (share_a_unit) add_form(y, Form::trend, x, 1);
  if (none_are(x, std::less()) && none_are(y, std::less())) {
    if (share_a_unit) add_form(x, Form::trend, y, -1);
    add_form(x, Form::product, y, 0);
    if (none_are(x, std::less_equal())) {
      add_form(y, Form::ratio, x, 0);
    } else if (none_are(y, std::less_equal())) {
      add_form(x, Form::ratio, y, 0);
    }
  }
  if (scatter.is_trend()) {
    // The tighter the trend, the more digits its slope needs.
    const double digits = 2.5 - std::log10(std::max(1 - scatter.explained(), 1e-12)) / 2;
    add_form(y, Form::trend, x, round_to_digits(scatter.xy / scatter.xx, static_cast<int>(digits)));
    forms.back().price += 1;  // Of two that do as well, the one with no slope to read wins.
  }
  return forms;
}

Indices Terms::add(std::vector<Term> terms) {
  const std::size_t first = terms_.size();
  // A few at a time, so that their values stay in the cache.
  const std::size_t batch = std::min(terms.size(), 4 * thread_count());
  if (batch == 0) return {};
  const auto values = engine_.matrix(batch, table_.rows());
  for (std::size_t done = 0; done < terms.size(); done += batch) {
    const std::size_t count = std::min(batch, terms.size() - done);
    Matrix<float> cuts(count, most_cuts, HUGE_VALF);
    engine_.fill(values, count, [&](View<float> rows) {
      parallel_for(count, [&](std::size_t k) {
        Term& term = terms[done + k];
        if (term.shape.test == Predicate::Test::differs) {
          lay_out_test(table_, term, rows.row(k), cuts.row(k).data());
        } else if (const CategoryCells* const cells = table_.views().category(term.shape.column)) {
          lay_out(table_, *cells, term, rows.row(k), cuts.row(k).data());
        } else {
          lay_out(table_, term, rows.row(k), cuts.row(k).data());
        }
      });
    });
    engine_.backend.bin_terms(
        {values.slice_rows(0, count), engine_.upload(cuts), bins_.slice_rows(first + done, count)});
  }
  std::ranges::move(terms, std::back_inserter(terms_));
  Indices numbers = count_from(first, terms_.size());
  if (!ordinary_counts_.empty() && table_.ordinary() > 0) {
    engine_.download(start_counting(engine_.upload(numbers), table_.ordinary_rows()),
                     view_of(ordinary_counts_).slice_rows(first, numbers.size()));
  }
  return numbers;
}

DeviceMatrix<std::int32_t> Terms::start_counting(View<const std::int32_t> terms,
                                                 const Indices& rows) const {
  auto counts = engine_.matrix<std::int32_t>(terms.columns, bins_of_a_term);
  engine_.backend.count_bins({bins_, terms.data, engine_.upload(rows), counts});
  return counts;
}

std::vector<BinnedRows> Terms::count(const Indices& terms,
                                     std::span<const RowLists* const> lists) const {
  std::vector<BinnedRows> found(lists.size());
  if (terms.empty()) return found;
  const auto term_list = engine_.upload(terms);
  std::vector<DeviceMatrix<std::int32_t>> counts;
  std::vector<Transfer> transfers;
  const auto ask = [&](const Indices& rows, Matrix<std::int32_t>& answer) {
    answer = {terms.size(), bins_of_a_term};
    if (rows.empty()) return;
    transfers.emplace_back(counts.emplace_back(start_counting(term_list, rows)), view_of(answer));
  };
  for (std::size_t k = 0; k < lists.size(); ++k) {
    ask(lists[k]->members, found[k].members);
    if (lists[k]->ordinary.size() == table_.ordinary() && !ordinary_counts_.empty()) {
      found[k].ordinary = pick_rows(ordinary_counts_, terms);
    } else {
      ask(lists[k]->ordinary, found[k].ordinary);
    }
  }
  engine_.backend.download(transfers);
  return found;
}

std::optional<ColumnNumber> Terms::closest_to(ColumnNumber column,
                                              std::span<const ColumnNumber> others) {
  std::optional<ColumnNumber> closest;
  double most = least_trend;
  const std::size_t rows = std::max(cells_for_trends / others.size(), rows_for_trends);
  for (const ColumnNumber other : others) {
    if (other == column) continue;
    const auto [entry, is_new] = explained_.try_emplace(std::minmax(other, column));
    if (is_new) entry->second = Covariance(table_, entry->first, rows).explained();
    if (entry->second > most) {
      most = entry->second;
      closest = other;
    }
  }
  return closest;
}

}  // namespace lpexplain
