// Moves, selections and conversions between registers.

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "gpu/simulator/ptx/instruction_set.hpp"

namespace lpexplain::simulator {
namespace {

template <class To, class From = To>
To converted(From a) {
  return static_cast<To>(a);
}

template <class T>
T selected(T yes, T no, bool condition) {
  return condition ? yes : no;
}

std::uint64_t packed(std::uint32_t low, std::uint32_t high) {
  return std::uint64_t{high} << 32U | low;
}

void unpack(const Step& step) {
  const Register& whole = step.operand(2);
  step.operand(0).assign(step.lanes, [&](unsigned lane) { return whole.low[lane]; });
  step.operand(1).assign(step.lanes, [&](unsigned lane) { return whole.high[lane]; });
}

/// The result fills all 64 bits, as cvt may write to a register that is wider than its type.
template <class To, class From>
std::uint64_t resized(From a) {
  return to_bits(static_cast<To>(a));
}

/// Towards zero, and clamped to the integer's range. NaN gives 0.
template <class To, class From>
To truncated(From a) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(a)) return 0;
  if (a <= static_cast<From>(Limits::min())) return Limits::min();
  return a >= static_cast<From>(Limits::max()) ? Limits::max() : static_cast<To>(a);
}

float saturated(float a) { return a > 0 ? std::min(a, 1.0F) : 0; }
float rounded_up(float a) { return std::ceil(a); }
float rounded_down(float a) { return std::floor(a); }

template <class Bits>
void add_moves(InstructionSet& set, std::initializer_list<std::string> types) {
  for (const std::string& type : types) {
    set["mov" + type] = lanewise<converted<Bits>>;
    set["selp" + type] = lanewise<selected<Bits>>;
  }
}

/// Calls `visit(T(), suffix)` for each type of integer.
template <class Visit>
void for_each_integer_type(const Visit& visit) {
  visit(std::uint16_t(), ".u16");
  visit(std::uint32_t(), ".u32");
  visit(std::uint64_t(), ".u64");
  visit(std::int16_t(), ".s16");
  visit(std::int32_t(), ".s32");
  visit(std::int64_t(), ".s64");
}

template <class From>
void add_conversions(InstructionSet& set, const std::string& from) {
  for_each_integer_type([&]<class To>(To, const std::string& to) {
    set["cvt" + to + from] = lanewise<resized<To, From>>;
  });
  set["cvt.rn.f32" + from] = lanewise<converted<float, From>>;
  set["cvt.rn.f64" + from] = lanewise<converted<double, From>>;
}

template <class To>
void add_truncations(InstructionSet& set, const std::string& to) {
  set["cvt.rzi" + to + ".f32"] = lanewise<truncated<To, float>>;
  set["cvt.rzi" + to + ".f64"] = lanewise<truncated<To, double>>;
}

}  // namespace

void add_move_instructions(InstructionSet& set) {
  add_moves<std::uint32_t>(set, {".b16", ".u16", ".s16", ".b32", ".u32", ".s32", ".f32"});
  add_moves<std::uint64_t>(set, {".b64", ".u64", ".s64", ".f64"});
  set["mov.pred"] = lanewise<converted<bool>>;
  // The parser adds these suffixes, for "d, {a, b}" and "{a, b}, d".
  set["mov.b64.pack"] = lanewise<packed>;
  set["mov.b64.unpack"] = {unpack, 3};
  // A generic address of global memory is its own address.
  set["cvta.to.global.u64"] = set["cvta.global.u64"] = lanewise<converted<std::uint64_t>>;

  for_each_integer_type(
      [&]<class From>(From, const std::string& from) { add_conversions<From>(set, from); });
  add_truncations<std::uint32_t>(set, ".u32");
  add_truncations<std::int32_t>(set, ".s32");
  set["cvt.f64.f32"] = lanewise<converted<double, float>>;
  set["cvt.rn.f32.f64"] = lanewise<converted<float, double>>;
  set["cvt.sat.f32.f32"] = lanewise<saturated>;
  set["cvt.rpi.f32.f32"] = lanewise<rounded_up>;
  set["cvt.rmi.f32.f32"] = lanewise<rounded_down>;
}

}  // namespace lpexplain::simulator
