// Arithmetic, logic and comparisons on integers and predicates.

#include <algorithm>
#include <bit>
#include <functional>
#include <type_traits>

#include "gpu/simulator/finding.hpp"
#include "gpu/simulator/ptx/instruction_set.hpp"

namespace lpexplain::simulator {
namespace {

template <class T>
constexpr std::uint32_t bit_count = 8 * sizeof(T);

/// Where T's arithmetic wraps as PTX's does. C++ would promote 16 bits to a signed int.
template <class T>
using Wrapping = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T, class Operator>
T wrapped(T a, T b) {
  return static_cast<T>(Operator()(static_cast<Wrapping<T>>(a), static_cast<Wrapping<T>>(b)));
}

template <class T>
T multiply_add(T a, T b, T c) {
  return wrapped<T, std::plus<>>(wrapped<T, std::multiplies<>>(a, b), c);
}

template <class T, class Wide>
Wide multiply_wide(T a, T b) {
  return Wide{a} * Wide{b};
}

template <class T, class Wide>
T multiply_high(T a, T b) {
  return static_cast<T>(multiply_wide<T, Wide>(a, b) >> bit_count<T>);
}

template <class T>
T negated(T a) {
  return wrapped<T, std::minus<>>(0, a);
}

template <class T>
T complement(T a) {
  return static_cast<T>(~a);
}

bool is_false(bool a) { return !a; }

template <class T, class Order>
T first_by(T a, T b) {
  return Order()(a, b) ? a : b;
}

template <class T, class Relation>
bool related(T a, T b) {
  return Relation()(a, b);
}

template <class T>
T shift_left(T a, std::uint32_t count) {
  return count < bit_count<T> ? static_cast<T>(a << count) : T{0};
}

template <class T>
T shift_right(T a, std::uint32_t count) {
  if (std::is_unsigned_v<T> && count >= bit_count<T>) return 0;
  return static_cast<T>(a >> std::min(count, bit_count<T> - 1));
}

template <class T>
T insert_bits(T field, T base, std::uint8_t position, std::uint8_t length) {
  const T mask = shift_left<T>(shift_left<T>(1, length) - 1, position);
  return (base & ~mask) | (shift_left(field, position) & mask);
}

std::uint32_t shift_to_top_bit(std::uint32_t a) { return a == 0 ? ~0U : std::countl_zero(a); }

std::uint32_t count_leading_zeros(std::uint32_t a) { return std::countl_zero(a); }

std::uint32_t count_ones(std::uint32_t a) { return std::popcount(a); }

std::uint32_t reverse_bits(std::uint32_t a) {
  std::uint32_t reversed = 0;
  for (unsigned bit = 0; bit < 32; ++bit) reversed |= (a >> bit & 1U) << (31 - bit);
  return reversed;
}

/// Not lanewise, as an idle lane may hold a zero.
template <class T, class Operator>
void divide_integers(const Step& step) {
  for_each_lane(step.lanes, [&](unsigned lane) {
    const T a = step.operand(1).get<T>(lane), b = step.operand(2).get<T>(lane);
    if (b == 0) throw Finding("division by zero", "in lane {}", lane);
    // The host traps on the lowest integer over -1, where a GPU wraps.
    const bool flip = std::is_signed_v<T> && b == static_cast<T>(-1);
    step.operand(0).set(lane, static_cast<T>(flip ? Operator()(negated(a), 1) : Operator()(a, b)));
  });
}

template <class T>
void add_equality(InstructionSet& set, const std::string& type) {
  set["setp.eq" + type] = lanewise<related<T, std::equal_to<>>>;
  set["setp.ne" + type] = lanewise<related<T, std::not_equal_to<>>>;
}

template <class T>
void add_arithmetic(InstructionSet& set, const std::string& type) {
  using Bits = std::make_unsigned_t<T>;  // Where the sign makes no difference.
  set["add" + type] = lanewise<wrapped<Bits, std::plus<>>>;
  set["sub" + type] = lanewise<wrapped<Bits, std::minus<>>>;
  set["mul.lo" + type] = lanewise<wrapped<Bits, std::multiplies<>>>;
  set["mad.lo" + type] = lanewise<multiply_add<Bits>>;
  if (std::is_signed_v<T>) set["neg" + type] = lanewise<negated<Bits>>;
  set["div" + type] = {divide_integers<T, std::divides<>>, 3};
  set["rem" + type] = {divide_integers<T, std::modulus<>>, 3};
  set["min" + type] = lanewise<first_by<T, std::less<>>>;
  set["max" + type] = lanewise<first_by<T, std::greater<>>>;
  set["shr" + type] = lanewise<shift_right<T>>;
  add_equality<Bits>(set, type);
  set["setp.lt" + type] = lanewise<related<T, std::less<>>>;
  set["setp.le" + type] = lanewise<related<T, std::less_equal<>>>;
  set["setp.gt" + type] = lanewise<related<T, std::greater<>>>;
  set["setp.ge" + type] = lanewise<related<T, std::greater_equal<>>>;
}

template <class T, class Wide>
void add_wide_products(InstructionSet& set, const std::string& type) {
  set["mul.wide" + type] = lanewise<multiply_wide<T, Wide>>;
  set["mul.hi" + type] = lanewise<multiply_high<T, Wide>>;
}

template <class T>
void add_logic(InstructionSet& set, const std::string& type) {
  set["and" + type] = lanewise<wrapped<T, std::bit_and<>>>;
  set["or" + type] = lanewise<wrapped<T, std::bit_or<>>>;
  set["xor" + type] = lanewise<wrapped<T, std::bit_xor<>>>;
}

template <class T>
void add_bitwise(InstructionSet& set, const std::string& type) {
  add_logic<T>(set, type);
  add_equality<T>(set, type);
  set["not" + type] = lanewise<complement<T>>;
  set["shl" + type] = lanewise<shift_left<T>>;
}

}  // namespace

void add_integer_instructions(InstructionSet& set) {
  add_arithmetic<std::int16_t>(set, ".s16");
  add_arithmetic<std::int32_t>(set, ".s32");
  add_arithmetic<std::int64_t>(set, ".s64");
  add_arithmetic<std::uint16_t>(set, ".u16");
  add_arithmetic<std::uint32_t>(set, ".u32");
  add_arithmetic<std::uint64_t>(set, ".u64");
  add_wide_products<std::int16_t, std::int32_t>(set, ".s16");
  add_wide_products<std::int32_t, std::int64_t>(set, ".s32");
  add_wide_products<std::uint16_t, std::uint32_t>(set, ".u16");
  add_wide_products<std::uint32_t, std::uint64_t>(set, ".u32");
  add_bitwise<std::uint16_t>(set, ".b16");
  add_bitwise<std::uint32_t>(set, ".b32");
  add_bitwise<std::uint64_t>(set, ".b64");
  add_logic<bool>(set, ".pred");
  set["not.pred"] = lanewise<is_false>;
  set["bfi.b32"] = lanewise<insert_bits<std::uint32_t>>;
  set["bfi.b64"] = lanewise<insert_bits<std::uint64_t>>;
  set["bfind.shiftamt.u32"] = lanewise<shift_to_top_bit>;
  set["brev.b32"] = lanewise<reverse_bits>;
  set["clz.b32"] = lanewise<count_leading_zeros>;
  set["popc.b32"] = lanewise<count_ones>;
}

}  // namespace lpexplain::simulator
