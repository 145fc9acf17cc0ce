#include "report/label_space.hpp"

#include <algorithm>

namespace lpexplain {

long LabelSpace::cost(Box box) const {
  const bool fits = box.left >= canvas::left && box.right <= canvas::width &&
                    box.top >= canvas::top - 8 && box.bottom <= canvas::bottom;
  const long labels = std::ranges::count_if(taken_, [&](Box other) {
    return box.left < other.right && other.left < box.right && box.top < other.bottom &&
           other.top < box.bottom;
  });
  const long points = std::ranges::count_if(points_, [&](Spot point) {
    return point.x > box.left - 8 && point.x < box.right + 8 && point.y > box.top - 4 &&
           point.y < box.bottom + 4;
  });
  return (fits ? 0 : 1'000'000) + 10'000 * labels + std::min(points, 9999L);
}

LabelSite LabelSpace::add(std::string_view text, std::string_view style,
                          std::span<const LabelSite> sites) {
  const int width = 14 * static_cast<int>(text_width(text));
  const auto box_at = [&](LabelSite site) {
    const int left = site.direction > 0 ? site.spot.x : site.spot.x - width;
    return Box{left, left + width, site.spot.y - 14, site.spot.y + 14};
  };
  const LabelSite best =
      std::ranges::min(sites, {}, [&](LabelSite site) { return cost(box_at(site)); });
  taken_.push_back(box_at(best));
  drawing_ +=
      draw_text({best.spot.x, best.spot.y + 8}, text, style, best.direction > 0 ? "start" : "end");
  return best;
}

}  // namespace lpexplain
