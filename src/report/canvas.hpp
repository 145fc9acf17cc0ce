// The geometry of a plot, and the pieces of SVG that every drawing is made of.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/axis.hpp"

namespace lpexplain {

/// A drawing is shown at about half this size, so whole units are fine enough.
namespace canvas {
constexpr int width = 960;
constexpr int height = 800;
constexpr int left = 136;
constexpr int right = 936;
constexpr int top = 64;
constexpr int bottom = 704;

/// As std::lround for a place on the canvas, without a call for each of very many points.
inline int nearest(double place) { return static_cast<int>(2 * place + 1) / 2; }

inline int x_at(double position) { return nearest(left + position * (right - left)); }
inline int y_at(double position) { return nearest(bottom - position * (bottom - top)); }
}  // namespace canvas

struct Spot {
  int x = 0;
  int y = 0;
  bool operator==(const Spot&) const = default;
};

enum class Side { horizontal, vertical };

/// Grid lines, tick labels and the title. `remark` follows the title, muted.
std::string draw_axis(Side side, std::span<const Tick> ticks, std::string_view title,
                      std::string_view remark = "");

/// `text` is escaped here. `anchor` is "start", "middle" or "end".
std::string draw_text(Spot spot, std::string_view text, std::string_view style,
                      std::string_view anchor = "start");

/// Positions in `spots` that keep their outline: one for each square of the finest grid that
/// leaves at most `most`.
std::vector<std::size_t> thin_out(std::span<const Spot> spots, std::size_t most);

/// In Latin letters, of which an East Asian character takes two.
std::size_t text_width(std::string_view text);

/// Lines of at most `width` letters, broken at spaces where there are any.
std::vector<std::string> wrap_text(std::string_view text, std::size_t width);

/// `text`, with "…" for its middle if it is wider than `width` letters.
std::string shorten_text(std::string_view text, std::size_t width);

}  // namespace lpexplain
