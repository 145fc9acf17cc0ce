#include "base/progress.hpp"

#include "lpexplain/error.hpp"

namespace lpexplain {

void check_stop(const Context& context) {
  if (context.should_stop && context.should_stop()) throw Cancelled();
}

Progress::Progress(const Context& context, std::string_view stage)
    : context_(context), stage_(stage) {
  reach(0);
}

void Progress::reach(double fraction) const {
  check_stop(context_);
  if (context_.on_progress) context_.on_progress(stage_, fraction);
}

Context Progress::part(std::size_t first, std::size_t count, std::size_t total) const {
  const auto forward = [=, this](std::string_view /*stage*/, double share) {
    reach((static_cast<double>(first) + share * static_cast<double>(count)) /
          static_cast<double>(total));
  };
  return {.on_progress = forward, .should_stop = context_.should_stop};
}

void Progress::finish() const {
  finish(std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count());
}

void Progress::finish(double seconds) const {
  reach(1);
  if (context_.on_timing) context_.on_timing(stage_, seconds);
}

}  // namespace lpexplain
