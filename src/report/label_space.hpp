#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/canvas.hpp"

namespace lpexplain {

/// Where a label may go: its text runs from `spot`, at mid height, to the right (1) or left (-1).
struct LabelSite {
  Spot spot;
  int direction = 1;
  bool operator==(const LabelSite&) const = default;
};

/// Puts each label of a plot where it hides the fewest points and no other label.
class LabelSpace {
 public:
  explicit LabelSpace(std::span<const Spot> points) : points_(points) {}

  /// Draws `text` at the best of `sites`, the earliest among equals, and gives that site.
  LabelSite add(std::string_view text, std::string_view style, std::span<const LabelSite> sites);

  [[nodiscard]] const std::string& drawing() const { return drawing_; }

 private:
  struct Box {
    int left, right, top, bottom;
  };

  [[nodiscard]] long cost(Box box) const;

  std::span<const Spot> points_;
  std::vector<Box> taken_;
  std::string drawing_;
};

}  // namespace lpexplain
