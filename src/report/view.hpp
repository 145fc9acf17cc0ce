// Which picture a cause calls for. The page, the SVG files and Python all follow this choice.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lpexplain/scatter.hpp"

namespace lpexplain {

/// What a picture is of.
struct PictureView {
  Picture::Kind kind = Picture::Kind::scatter;
  std::vector<ColumnNumber> columns;  ///< Of a scatter plot: across, then up.
  Clause given;                       ///< Only the rows that pass it are drawn.
  /// A condition that no plot of its columns would show. The one axis is then its term, or its bars
  /// its outcome.
  std::optional<Predicate> derived;

  static PictureView of(ColumnPair pair) {
    return {Picture::Kind::scatter, {pair.first, pair.second}};
  }

  [[nodiscard]] ColumnPair pair() const { return {columns[0], columns[1]}; }
  /// Of the first axis.
  [[nodiscard]] std::string name(const TableInfo& table) const;
  /// Whether a row's place in the picture tells if it passes.
  [[nodiscard]] bool shows(const Predicate& predicate) const;
  /// Whether it shows or is given all of `clause`.
  [[nodiscard]] bool settles(const Clause& clause) const;

  bool operator==(const PictureView&) const = default;
};

/// The best one first. Empty if the cause names no column.
std::vector<PictureView> views_of(const Cause& cause, const TableInfo& table);

/// Whether `column` matters by its size, and not as a code, a category or a gap.
bool is_measured(const Cause& cause, const TableInfo& table, ColumnNumber column);

/// How `cause` differs in `column`. Numbers that its rule reads as codes are neither high nor low.
Change change_in(const Cause& cause, ColumnNumber column);

}  // namespace lpexplain
