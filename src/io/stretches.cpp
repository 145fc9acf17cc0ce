#include "io/stretches.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <string>

#include "io/simd.hpp"
#include "io/waves.hpp"

namespace lpexplain::io {

std::vector<Stretch> index_stretches(const Bytes& bytes, const Context& context) {
  constexpr std::size_t stretches_per_wave = 1024;
  std::vector<Stretch> stretches((bytes.size() + stretch_bytes - 1) / stretch_bytes);
  tbb::enumerable_thread_specific<std::string> buffers;
  in_waves(context, stretches.size(), stretches_per_wave, [&](std::size_t index) {
    const std::uint64_t offset = index * stretch_bytes;
    const std::string_view text = bytes.read(offset, stretch_bytes, buffers.local());
    const std::size_t line_feeds = simd().count_bytes(text, '\n');
    stretches[index] = {simd().is_plain_ascii(text), text.find('"') != std::string_view::npos,
                        line_feeds == 0 ? 0 : offset + text.rfind('\n') + 1,
                        static_cast<RowNumber>(line_feeds)};
  });
  RowNumber line = 1;
  for (Stretch& stretch : stretches) stretch.last_line = line += stretch.last_line;
  return stretches;
}

}  // namespace lpexplain::io
