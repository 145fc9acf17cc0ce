// Branches, barriers and the collectives of a warp. The scheduler calls a collective once every
// lane of its mask has come, so `step.lanes` is that mask.

#include <algorithm>
#include <functional>

#include "gpu/simulator/finding.hpp"
#include "gpu/simulator/ptx/instruction_set.hpp"

namespace lpexplain::simulator {
namespace {

void pass_warp_barrier(const Step& step) {
  step.block.global.order.pass_warp_barrier(step.warp, step.lanes);
}

/// For a pause, and for a fence, which orders nothing without a barrier.
void do_nothing(const Step& /*step*/) {}

enum class Shuffle { up, down, butterfly, index };

/// "d|p, value, lane or distance, bounds, mask". Bits 0-4 of the bounds limit the source lane, and
/// bits 8-12 mark the bits of a lane's number that pick its segment of the warp.
template <Shuffle Mode>
void shuffle(const Step& step) {
  const Register::Words values = step.operand(1).low;
  Register& found = step.registers[step.instruction.second_result];
  for_each_lane(step.lanes, [&](unsigned unsigned_lane) {
    const auto lane = static_cast<int>(unsigned_lane);
    const int argument = step.operand(2).get<int>(lane) & 31;
    const int bounds = step.operand(3).get<int>(lane), segment = bounds >> 8 & 31;
    const int limit = (lane & segment) | (bounds & 31 & ~segment);
    const int wanted = Mode == Shuffle::up          ? lane - argument
                       : Mode == Shuffle::down      ? lane + argument
                       : Mode == Shuffle::butterfly ? lane ^ argument
                                                    : (lane & segment) | (argument & ~segment);
    const bool in_range = Mode == Shuffle::up ? wanted >= limit : wanted <= limit;
    const int source = in_range ? wanted : lane;
    if ((step.lanes & lane_bit[source]) == 0) {
      throw Finding("wrong mask", "lane {} reads lane {}, which is outside its mask {:#010x}", lane,
                    source, step.lanes);
    }
    step.operand(0).set(lane, values[source]);
    found.set(lane, in_range);
  });
}

template <class T>
void give_to_all(const Step& step, T result) {
  step.operand(0).assign(step.lanes, [&](unsigned) { return result; });
}

LaneMask votes(const Step& step) { return step.operand(1).true_lanes() & step.lanes; }

void vote_ballot(const Step& step) { give_to_all(step, votes(step)); }
void vote_any(const Step& step) { give_to_all(step, votes(step) != 0); }
void vote_all(const Step& step) { give_to_all(step, votes(step) == step.lanes); }

template <class T, auto Join>
void reduce_lanes(const Step& step) {
  const Register& values = step.operand(1);
  T result = values.get<T>(first_lane(step.lanes));
  for_each_lane(step.lanes & (step.lanes - 1),
                [&](unsigned lane) { result = Join(result, values.get<T>(lane)); });
  give_to_all(step, result);
}

template <class T>
void add_reductions(InstructionSet& set, const std::string& type) {
  constexpr Flow flow = Flow::collective;
  set["redux.sync.min" + type] = {reduce_lanes<T, std::ranges::min>, 3, flow};
  set["redux.sync.max" + type] = {reduce_lanes<T, std::ranges::max>, 3, flow};
  set["redux.sync.add" + type] = {reduce_lanes<std::uint32_t, std::plus<>{}>, 3, flow};
}

}  // namespace

void add_control_instructions(InstructionSet& set) {
  set["bra"] = set["bra.uni"] = {nullptr, 1, Flow::branch};
  set["ret"] = {nullptr, 0, Flow::exit};
  set["bar.sync"] = {nullptr, 1, Flow::block_barrier};
  set["bar.warp.sync"] = {pass_warp_barrier, 1, Flow::collective};
  set["membar.cta"] = {do_nothing, 0};
  set["nanosleep.u32"] = {do_nothing, 1};
  set["shfl.sync.up.b32"] = {shuffle<Shuffle::up>, 5, Flow::collective};
  set["shfl.sync.down.b32"] = {shuffle<Shuffle::down>, 5, Flow::collective};
  set["shfl.sync.bfly.b32"] = {shuffle<Shuffle::butterfly>, 5, Flow::collective};
  set["shfl.sync.idx.b32"] = {shuffle<Shuffle::index>, 5, Flow::collective};
  set["vote.sync.ballot.b32"] = {vote_ballot, 3, Flow::collective};
  set["vote.sync.any.pred"] = {vote_any, 3, Flow::collective};
  set["vote.sync.all.pred"] = {vote_all, 3, Flow::collective};
  add_reductions<std::int32_t>(set, ".s32");
  add_reductions<std::uint32_t>(set, ".u32");
}

}  // namespace lpexplain::simulator
