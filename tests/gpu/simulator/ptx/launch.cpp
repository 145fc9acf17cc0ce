// The scheduler. Blocks run one after another, and each warp of a block until it must wait.
//
// It is stricter than a GPU in one way: all the threads that a barrier or a mask names must be
// alive and come to the same instruction. A GPU lets off those that have left, which hides a mask
// that is too wide.

#include "gpu/simulator/ptx/launch.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "gpu/simulator/finding.hpp"
#include "gpu/simulator/ptx/instruction_set.hpp"

namespace lpexplain::simulator {
namespace {

/// Lanes of a warp that are at the same instruction.
struct Path {
  std::uint32_t position;
  LaneMask lanes;
};

/// Paths by falling position. Those that meet become one.
class Paths {
 public:
  [[nodiscard]] bool empty() const { return paths_.empty(); }
  [[nodiscard]] Path earliest() const { return paths_.back(); }

  void add(Path path) {
    if (path.lanes == 0) return;
    const auto place = place_of(path.position);
    if (place != paths_.end() && place->position == path.position) {
      place->lanes |= path.lanes;
    } else {
      paths_.insert(place, path);
    }
  }

  /// Removes the lanes at a position, if there are any.
  LaneMask take(std::uint32_t position) {
    const auto place = place_of(position);
    if (place == paths_.end() || place->position != position) return 0;
    const LaneMask lanes = place->lanes;
    paths_.erase(place);
    return lanes;
  }

 private:
  std::vector<Path>::iterator place_of(std::uint32_t position) {
    return std::ranges::lower_bound(paths_, position, std::greater(), &Path::position);
  }

  std::vector<Path> paths_;
};

class Warp {
 public:
  Warp(const Kernel& kernel, unsigned index, BlockContext& block, KernelCounts& counts)
      : kernel_(kernel),
        index_(index),
        block_(block),
        counts_(counts),
        registers_(kernel.register_count) {
    for (const Constant& constant : kernel.constants) broadcast(constant.index, constant.bits);
    broadcast(fixed_register::threads, block.launch.threads);
    broadcast(fixed_register::blocks, block.launch.blocks);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      registers_[fixed_register::lane].set(lane, lane);
      registers_[fixed_register::lanes_from_own].set(lane, all_lanes << lane);
      registers_[fixed_register::thread].set(lane, index * warp_size + lane);
    }
  }

  void start(unsigned block_index) {
    block_index_ = block_index;
    broadcast(fixed_register::block, block_index);
    instructions_ = 0;
    ready_.add({0, all_lanes});
  }

  /// Until every lane has left or is at the block's barrier. The earliest path always goes first,
  /// so that lanes which a branch has parted come together again.
  void run() {
    try {
      while (!ready_.empty()) {
        const std::uint32_t position = ready_.earliest().position;
        follow({position, ready_.take(position)});
      }
      if (!at_collectives_.empty()) throw unmet_mask();
    } catch (const Finding& finding) {
      throw located(finding, position_);
    }
  }

  [[nodiscard]] const Paths& at_barriers() const { return at_barriers_; }

  void pass_barrier(std::uint32_t position) {
    const LaneMask absent = ~at_barriers_.take(position);
    if (absent != 0) {
      throw located(Finding("divergent barrier", "thread {} never comes to it",
                            index_ * warp_size + first_lane(absent)),
                    position);
    }
    ready_.add({position + 1, all_lanes});
  }

 private:
  void broadcast(RegisterIndex index, std::uint64_t bits) {
    registers_[index].assign(all_lanes, [&](unsigned) { return bits; });
  }

  /// Until it ends, or catches up with another path.
  void follow(Path path) {
    while (path.lanes != 0 && (ready_.empty() || path.position < ready_.earliest().position)) {
      position_ = path.position++;
      const Instruction& instruction = kernel_.code[position_];
      count(path.lanes);
      const LaneMask lanes = path.lanes & guarded_lanes(instruction);
      if (lanes == 0) continue;

      const Flow flow = instruction.operation.flow;
      if (flow == Flow::straight) {
        execute(instruction, lanes);
        continue;
      }
      path.lanes &= ~lanes;
      if (flow == Flow::collective) {
        path.lanes |= meet(instruction, lanes);
      } else if (flow == Flow::block_barrier) {
        at_barriers_.add({position_, lanes});
      } else if (flow == Flow::branch && path.lanes == 0) {
        path = {instruction.target, lanes};
      } else if (flow == Flow::branch) {
        ready_.add({instruction.target, lanes});
      }
    }
    ready_.add(path);
  }

  void count(LaneMask lanes) {
    if (++instructions_ > block_.launch.most_instructions) {
      throw Finding("endless loop", "a warp has run {} instructions", instructions_ - 1);
    }
    ++counts_.warp_instructions;
    counts_.thread_instructions += lanes == all_lanes ? warp_size : std::popcount(lanes);
    counts_.reached[position_] = 1;
  }

  [[nodiscard]] LaneMask guarded_lanes(const Instruction& instruction) const {
    if (!instruction.guard) return all_lanes;
    const LaneMask lanes = registers_[*instruction.guard].true_lanes();
    return instruction.guard_is_negated ? ~lanes : lanes;
  }

  void execute(const Instruction& instruction, LaneMask lanes) {
    instruction.operation.execute(
        {instruction, position_, lanes, index_, registers_.data(), block_});
  }

  [[nodiscard]] const Register& masks_of(const Instruction& collective) const {
    return registers_[collective.operands[collective.operation.operand_count - 1]];
  }

  /// Runs a collective for each mask whose lanes have all come, and gives those lanes.
  LaneMask meet(const Instruction& collective, LaneMask arriving) {
    const Register& masks = masks_of(collective);
    const LaneMask present = arriving | at_collectives_.take(position_);
    LaneMask done = 0;
    for (LaneMask rest = present; rest != 0;) {
      const LaneMask mask = masks.low[first_lane(rest)];
      const LaneMask agreeing = masks.lanes_equal_to(mask) & present;
      if ((agreeing & ~mask) != 0) {
        throw Finding("wrong mask", "lane {} is outside its own mask {:#010x}",
                      first_lane(agreeing & ~mask), mask);
      }
      if (agreeing == mask) {
        execute(collective, mask);
        done |= mask;
      }
      rest &= ~agreeing;
    }
    at_collectives_.add({position_, present & ~done});
    return done;
  }

  Finding unmet_mask() {
    const Path stuck = at_collectives_.earliest();
    position_ = stuck.position;
    const Register& masks = masks_of(kernel_.code[position_]);
    const LaneMask mask = masks.low[first_lane(stuck.lanes)];
    return {"wrong mask", "{:#010x} names lane {}, which never comes with that mask", mask,
            first_lane(mask & ~(masks.lanes_equal_to(mask) & stuck.lanes))};
  }

  [[nodiscard]] Finding located(const Finding& finding, std::uint32_t position) const {
    const auto source = [&](std::uint32_t at) { return kernel_.sources[kernel_.code[at].source]; };
    std::string place = fmt::format("in {}, block {}, warp {}\n  at {}", kernel_.name, block_index_,
                                    index_, source(position));
    if (finding.rival_instruction) place += "\n  after " + source(*finding.rival_instruction);
    return {finding, place};
  }

  const Kernel& kernel_;
  unsigned index_, block_index_ = 0;
  BlockContext& block_;
  KernelCounts& counts_;
  std::vector<Register> registers_;
  Paths ready_, at_collectives_, at_barriers_;
  std::uint32_t position_ = 0;  ///< Of the instruction at hand.
  std::uint64_t instructions_ = 0;
};

void run_block(std::vector<Warp>& warps, Ordering& order) {
  while (true) {
    for (Warp& warp : warps) warp.run();
    const auto waiting =
        std::ranges::find_if(warps, [](const Warp& warp) { return !warp.at_barriers().empty(); });
    if (waiting == warps.end()) return;
    const std::uint32_t barrier = waiting->at_barriers().earliest().position;
    for (Warp& warp : warps) warp.pass_barrier(barrier);
    order.pass_block_barrier();
  }
}

}  // namespace

void run_kernel(const Kernel& kernel, const Launch& launch, GlobalMemory& memory,
                KernelCounts& counts) {
  if (launch.threads % warp_size != 0) throw Finding("unsupported", "a block of partial warps");
  ++counts.launches;
  counts.reached.resize(kernel.code.size());

  BlockContext block{
      launch, memory, {"shared", kernel.static_shared_bytes + launch.dynamic_shared_bytes}};
  std::vector<Warp> warps;
  warps.reserve(launch.threads / warp_size);
  for (unsigned index = 0; index < launch.threads / warp_size; ++index) {
    warps.emplace_back(kernel, index, block, counts);
  }

  memory.order.begin_launch(launch.threads / warp_size);
  for (unsigned index = 0; index < launch.blocks; ++index) {
    memory.order.begin_block();
    block.shared.forget();
    for (Warp& warp : warps) warp.start(index);
    run_block(warps, memory.order);
  }
}

}  // namespace lpexplain::simulator
