#include <algorithm>
#include <utility>

#include "base/progress.hpp"
#include "io/bytes/bytes.hpp"
#include "io/frame/frame_rows.hpp"
#include "io/frame/packed_frame.hpp"
#include "io/source/message.hpp"
#include "io/table/open.hpp"
#include "io/table/reader.hpp"

namespace lpexplain {
namespace io {
namespace {

class MemorySource final : public Source {
 public:
  explicit MemorySource(std::vector<Frame> frames) {
    info = describe_columns(frames.empty() ? Frame() : frames.front());
    for (Frame& frame : frames) {
      require_same_columns(info, frame);
      for (Slice& slice : slice_up(std::move(frame))) slices_.push_back(std::move(slice));
    }
    info.blocks = slices_.size();
  }

  void read(std::size_t index, Block& block) const override { fill_block(slices_[index], block); }

 private:
  std::vector<Slice> slices_;
};

class SpooledSource final : public Source {
 public:
  SpooledSource(const FrameStream& next, const Context& context) {
    std::optional<Frame> frame = next();
    info = describe_columns(frame.value_or(Frame()));
    for (; frame; frame = next()) {
      check_stop(context);
      require_same_columns(info, *frame);
      for (const Slice& slice : slice_up(std::move(*frame))) {
        spool_.append(pack(slice));
        starts_.push_back(spool_.size());
      }
    }
    info.blocks = starts_.size() - 1;
  }

  void read(std::size_t index, Block& block) const override {
    block = as_block(unpack(spool_.read(starts_[index], starts_[index + 1] - starts_[index])));
  }

 private:
  Bytes spool_;
  std::vector<std::uint64_t> starts_ = {0};
};

Dataset read_source(std::unique_ptr<Source> source, const ReadOptions& options,
                    const Context& context) {
  constexpr std::size_t kept_bytes = 0;  // Typed cells are as quick to read again as a copy is.
  return open_table(std::move(source), kept_bytes, options, context);
}

}  // namespace
}  // namespace io

Dataset read_frames(std::vector<Frame> frames, const ReadOptions& options, const Context& context) {
  return io::read_as_table(options, context, [&] {
    return io::read_source(std::make_unique<io::MemorySource>(std::move(frames)), options, context);
  });
}

std::vector<TypedColumn> frame_types(const std::vector<Frame>& frames, const FormatOptions& options,
                                     const Context& context) {
  io::TableReader reader(std::make_shared<io::MemorySource>(frames), options);
  const std::vector<TypedColumn> first = reader.types();
  std::vector<std::size_t> settled;
  for (std::size_t k = 0; k < first.size(); ++k) {
    const auto has_numbers = [k](const Frame& frame) {
      return frame.columns[k].type == CellType::number;
    };
    if (std::ranges::all_of(frames, has_numbers) && stays_a_number(first[k], reader.profile(k)))
      settled.push_back(k);
  }
  if (settled.size() < first.size()) reader.read_through(context, {.passed_over = settled});
  std::vector<TypedColumn> types = reader.types();
  for (const std::size_t k : settled) types[k] = first[k];
  return types;
}

Dataset read_stream(const FrameStream& next, const ReadOptions& options, const Context& context) {
  return io::read_as_table(options, context, [&] {
    return io::read_source(std::make_unique<io::SpooledSource>(next, context), options, context);
  });
}

}  // namespace lpexplain
