#include "report/canvas.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/lists.hpp"
#include "lpexplain/matrix.hpp"
#include "lpexplain/output.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t widest_title = 40;
constexpr std::size_t widest_small_title = 60;
constexpr std::size_t widest_level_label = 6;  // What fits beside the vertical axis.

std::u32string code_points(std::string_view text) { return utf8::utf8to32(terminal_text(text)); }

std::size_t letter_width(char32_t c) { return c >= 0x2e80 ? 2 : 1; }

/// How many of the first code points fit in `width`.
template <class Iterator>
std::size_t count_fitting(Iterator first, const Iterator& last, std::size_t width) {
  std::size_t count = 0;
  for (; first != last && letter_width(*first) <= width; ++first, ++count) {
    width -= letter_width(*first);
  }
  return count;
}

/// Text that reads upwards.
std::string turned(Spot spot, std::string_view drawing) {
  return fmt::format(R"svg(<g transform="translate({} {})rotate(-90)">{}</g>)svg", spot.x, spot.y,
                     drawing);
}

}  // namespace

std::string draw_text(Spot spot, std::string_view text, std::string_view style,
                      std::string_view anchor) {
  return fmt::format(R"(<text x="{}" y="{}" class="{} {}">{}</text>)", spot.x, spot.y, style,
                     anchor, html_text(text));
}

std::string draw_axis(Side side, std::span<const Tick> ticks, std::string_view title,
                      std::string_view remark) {
  using namespace canvas;
  const bool level = std::ranges::all_of(
      ticks, [](const Tick& tick) { return tick.label.size() <= widest_level_label; });
  std::string grid, labels;
  for (const Tick& tick : ticks) {
    const int x = x_at(tick.position), y = y_at(tick.position);
    if (side == Side::horizontal) {
      grid += fmt::format("M{} {}V{}", x, top, bottom);
      const bool overhangs = x + 7 * std::ssize(tick.label) > width;
      labels += draw_text({overhangs ? width : x, bottom + 34}, tick.label, "tick",
                          overhangs ? "end" : "middle");
    } else {
      grid += fmt::format("M{} {}H{}", left, y, right);
      labels += level ? draw_text({left - 10, y + 8}, tick.label, "tick", "end")
                      : turned({left - 14, y}, draw_text({}, tick.label, "tick", "middle"));
    }
  }
  const Spot spot = side == Side::horizontal ? Spot{x_at(0.5), bottom + 80} : Spot{};
  const bool is_long = text_width(title) + remark.size() * 2 / 3 > widest_title;
  std::string words = html_text(shorten_text(title, widest_small_title - remark.size()));
  if (!remark.empty()) words += fmt::format(R"(<tspan class="remark"> {}</tspan>)", remark);
  const std::string name =
      fmt::format(R"(<text x="{}" y="{}" class="name middle{}"><title>{}</title>{}</text>)", spot.x,
                  spot.y, is_long ? " long" : "", html_text(title), words);
  return fmt::format(R"(<path class="grid" d="{}"/><path class="spine" d="M{} {}{}"/>{}{})", grid,
                     left, bottom,
                     side == Side::horizontal ? fmt::format("H{}", right) : fmt::format("V{}", top),
                     labels, side == Side::horizontal ? name : turned({28, y_at(0.5)}, name));
}

std::vector<std::size_t> thin_out(std::span<const Spot> spots, std::size_t most) {
  auto kept = count_to<std::size_t>(spots.size());
  for (int square = 3;; square += 1 + square / 4) {
    Matrix<char> taken(canvas::height / square + 1, canvas::width / square + 1);
    std::erase_if(kept, [&](std::size_t k) {
      return std::exchange(taken(spots[k].y / square, spots[k].x / square), 1) != 0;
    });
    if (kept.size() <= most) return kept;
  }
}

std::size_t text_width(std::string_view text) {
  const std::u32string letters = code_points(text);
  return std::transform_reduce(letters.begin(), letters.end(), std::size_t{0}, std::plus(),
                               letter_width);
}

std::vector<std::string> wrap_text(std::string_view text, std::size_t width) {
  const std::u32string letters = code_points(text);
  std::vector<std::string> lines;
  for (std::u32string_view rest = letters; !rest.empty();) {
    std::size_t length = count_fitting(rest.begin(), rest.end(), width);
    const std::size_t space = rest.rfind(U' ', length);
    if (length < rest.size() && space != std::u32string_view::npos) length = space + 1;
    lines.push_back(utf8::utf32to8(rest.substr(0, length)));
    rest.remove_prefix(length);
  }
  return lines;
}

std::string shorten_text(std::string_view text, std::size_t width) {
  if (text_width(text) <= width) return std::string(text);
  const std::u32string letters = code_points(text);
  // Long names tend to differ at their ends, where the unit is too.
  const std::size_t head = count_fitting(letters.begin(), letters.end(), width / 2);
  const std::size_t tail = count_fitting(letters.rbegin(), letters.rend(), (width - 1) / 2);
  return utf8::utf32to8(letters.substr(0, head) + U'…' + letters.substr(letters.size() - tail));
}

}  // namespace lpexplain
