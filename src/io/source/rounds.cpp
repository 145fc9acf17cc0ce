#include "io/source/rounds.hpp"

#include <algorithm>
#include <exception>
#include <vector>

#include "base/progress.hpp"
#include "base/threads.hpp"

namespace lpexplain::io {

void in_rounds(const Context& context, std::size_t count, std::size_t round,
               const std::function<void(std::size_t)>& work,
               const std::function<void(std::size_t, std::size_t)>& gather) {
  with_threads(context.threads, [&] {
    for (std::size_t begin = 0; begin < count; begin += round) {
      check_stop(context);
      std::vector<std::exception_ptr> errors(std::min(round, count - begin));
      parallel_for(errors.size(), [&](std::size_t slot) {
        try {
          work(begin + slot);
        } catch (...) {
          errors[slot] = std::current_exception();
        }
      });
      for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
      }
      if (gather) gather(begin, begin + errors.size());
    }
  });
}

}  // namespace lpexplain::io
