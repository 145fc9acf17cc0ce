// One cell to each 64-bit lane. A cell's last 8, 16 or 24 bytes are taken as words, and every step
// works on all the bytes of a word at once, so nothing branches on a number's length or sign.
// simd.cpp includes this once for each instruction set.

#if HWY_TARGET == HWY_SCALAR
// A lane of this target cannot be seen as bytes.
inline void read_decimals(std::string_view, std::span<const std::string_view> cells,
                          std::size_t width, std::span<const DecimalColumn> columns) {
  for (const DecimalColumn& column : columns)
    std::fill_n(column.values, cells.size() / width, std::numeric_limits<double>::quiet_NaN());
}
#else
static_assert(std::endian::native == std::endian::little);

constexpr std::size_t run_cells = 128;
constexpr std::size_t most_words = 3;
constexpr std::uint64_t each_byte = 0x0101010101010101;

using Words = hn::CappedTag<std::uint64_t, 8>;
using Word = hn::Vec<Words>;
using Reals = hn::Rebind<double, Words>;
using Real = hn::Vec<Reals>;

/// Some cells, laid out for vector loads.
struct Run {
  std::uint64_t words[most_words][run_cells];  ///< From the cell's end backwards.
  std::uint64_t lengths[run_cells];    ///< Without the sign, which is the top bit. 0: pass it over.
  std::uint64_t exponents[run_cells];  ///< In two's complement.
};

/// Takes an exponent such as e-05 off the end of `cell`. 0 if it has none.
inline std::int64_t take_exponent(std::string_view& cell) {
  if (cell.size() <= 4) return 0;
  const std::string_view end = cell.substr(cell.size() - 4);
  const int sign = ',' - end[1];  // The comma lies between plus and minus.
  if (to_lower(end[0]) != 'e' || sign * sign != 1 || !is_digit(end[2]) || !is_digit(end[3]))
    return 0;
  cell.remove_suffix(4);
  return std::int64_t{sign} * (10 * (end[2] - '0') + (end[3] - '0'));
}

/// Returns the longest length.
template <bool WithExponents>
std::size_t load_run(std::string_view text, const std::string_view* cells, std::size_t step,
                     std::size_t count, Run& run) {
  constexpr std::size_t reach = 8 * most_words;
  // A cell must end far enough into the text for its words to be loaded.
  const auto lowest_end = reinterpret_cast<std::uintptr_t>(text.data()) + reach;
  const std::size_t ends = text.size() < reach ? 0 : text.size() - reach + 1;
  std::size_t longest = 0;
  std::ranges::fill(run.exponents, 0);
  for (std::size_t k = 0; k < count; ++k) {
    std::string_view cell = cells[k * step];
    if constexpr (WithExponents) run.exponents[k] = static_cast<std::uint64_t>(take_exponent(cell));
    const auto end = reinterpret_cast<std::uintptr_t>(cell.data()) + cell.size();
    if (cell.size() - 1 >= reach || end - lowest_end >= ends) [[unlikely]] {
      run.lengths[k] = 0;
      continue;
    }
    const std::uint64_t negative = cell.front() == '-' ? 1 : 0;
    const std::size_t length = cell.size() - negative;
    for (std::size_t word = 0; word < most_words; ++word) {
      std::memcpy(&run.words[word][k], cell.data() + cell.size() - 8 * (word + 1), 8);
    }
    run.lengths[k] = length | negative << 63;
    longest = std::max(longest, length);
  }
  return longest;
}

/// The lowest byte of each lane, in all its bytes.
HWY_INLINE Word spread_byte(Word word) {
  alignas(16) static constexpr std::uint64_t lowest[2] = {0, 8 * each_byte};
  const hn::Repartition<std::uint8_t, Words> bytes;
  return hn::BitCast(Words(),
                     hn::TableLookupBytes(hn::BitCast(bytes, word),
                                          hn::BitCast(bytes, hn::LoadDup128(Words(), lowest))));
}

/// The number that a word of 8 digits spells.
HWY_INLINE Real word_value(Word digits) {
  const hn::Repartition<std::uint16_t, Words> by_2;
  const hn::Repartition<std::uint32_t, Words> by_4;
  const auto twos = hn::ShiftRight<8>(hn::BitCast(by_2, digits) * hn::Set(by_2, 10 << 8 | 1));
  const auto fours = hn::ShiftRight<16>(hn::BitCast(by_4, twos) * hn::Set(by_4, 100 << 16 | 1));
  const Word eights =
      hn::MulEven(fours, hn::Set(by_4, 10'000)) + hn::ShiftRight<32>(hn::BitCast(Words(), fours));
  const Real shift = hn::Set(Reals(), 0x1p52);  // Its last bits count ones.
  return hn::Or(hn::BitCast(Reals(), eights), shift) - shift;
}

/// Exact up to 10^22.
HWY_INLINE Real power_of_ten(Word exponent) {
  Real power = hn::Set(Reals(), 1.0);
  std::uint64_t bit = 1;
  for (const double factor : {1e1, 1e2, 1e4, 1e8, 1e16}) {
    const auto has_bit = hn::RebindMask(Reals(), hn::TestBit(exponent, hn::Set(Words(), bit)));
    power = hn::IfThenElse(has_bit, power * hn::Set(Reals(), factor), power);
    bit *= 2;
  }
  return power;
}

/// (high * 10^8 + low) / power, correctly rounded; or NaN where that is not certain.
template <bool IsLong>
HWY_INLINE Real divide(Real high, Real low, Real power) {
  const Reals reals;
  const Real scale = hn::Set(reals, 1e8);
  const Real product = high * scale;
  const Real numerator = product + low;
  const Real quotient = numerator / power;
  if constexpr (!IsLong || !HWY_NATIVE_FMA) {
    return hn::IfThenElse(numerator < hn::Set(reals, 0x1p53), quotient, hn::NaN(reals));
  } else {
    // Add what the roundings above lost. If a little more and a little less of it round alike, so
    // does the true amount.
    const Real lost = hn::MulSub(high, scale, product) + (low - (numerator - product));
    const Real correction = (hn::NegMulAdd(quotient, power, numerator) + lost) / power;
    const Real more = quotient + correction * hn::Set(reals, 1 + 0x1p-40);
    const Real less = quotient + correction * hn::Set(reals, 1 - 0x1p-40);
    return hn::IfThenElse(hn::And(more == less, high < hn::Set(reals, 0x1p53)), more,
                          hn::NaN(reals));
  }
}

template <std::size_t WordCount>
HWY_INLINE Real convert_lanes(const Run& run, std::size_t at, char decimal) {
  const Words words;
  const hn::Repartition<std::uint8_t, Words> bytes;
  const auto as_bytes = [&](Word word) HWY_ATTR { return hn::BitCast(bytes, word); };
  const auto places = [&](std::size_t word) HWY_ATTR {  // Of each byte, from the cell's end.
    return as_bytes(hn::Set(words, 0x0001020304050607 + 8 * word * each_byte));
  };
  const Word signed_lengths = hn::LoadU(words, run.lengths + at);
  const Word lengths = spread_byte(signed_lengths);

  // Keep the cell's own bytes, as digits. Find the mark, and anything that is neither.
  Word digits[WordCount + 1];
  digits[WordCount] = hn::Zero(words);
  Word marks = hn::Zero(words);
  Word fraction = hn::Zero(words);
  Word foreign = hn::Zero(words);
  for (std::size_t word = 0; word < WordCount; ++word) {
    const auto raw = as_bytes(hn::LoadU(words, run.words[word] + at));
    const auto inside = places(word) < as_bytes(lengths);
    const auto is_mark = hn::And(inside, raw == hn::Set(bytes, static_cast<std::uint8_t>(decimal)));
    const auto value = hn::IfThenElseZero(hn::AndNot(is_mark, inside), raw - hn::Set(bytes, '0'));
    digits[word] = hn::BitCast(words, value);
    marks += hn::SumsOf8(hn::IfThenElseZero(is_mark, hn::Set(bytes, 1)));
    fraction += hn::SumsOf8(hn::IfThenElseZero(is_mark, places(word)));
    foreign |= hn::BitCast(words, hn::SaturatedSub(value, hn::Set(bytes, 9)));
  }

  // Close the gap that the mark leaves.
  const Word gap = spread_byte(
      hn::IfThenElse(marks == hn::Zero(words), hn::Set(words, 8 * most_words), fraction));
  Real low = hn::Zero(Reals());
  Real high = hn::Zero(Reals());
  for (std::size_t word = WordCount; word-- > 0;) {
    const Word moved = hn::ShiftLeft<8>(digits[word]) | hn::ShiftRight<56>(digits[word + 1]);
    high = high * hn::Set(Reals(), 1e8) + low;
    low = word_value(hn::BitCast(words, hn::IfThenElse(places(word) < as_bytes(gap),
                                                       as_bytes(digits[word]), as_bytes(moved))));
  }

  // A shift to the left wraps round to a large one, and is declined as that is.
  const Word shift = fraction - hn::LoadU(words, run.exponents + at);
  const Real size = divide<WordCount == most_words>(high, low, power_of_ten(shift));
  const auto has_digit = marks < hn::ShiftRight<56>(lengths);
  const auto plain = hn::And(hn::And(foreign == hn::Zero(words), has_digit),
                             hn::And(marks < hn::Set(words, 2), shift < hn::Set(words, 23)));
  const Real value = hn::CopySignToAbs(size, hn::BitCast(Reals(), signed_lengths));
  return hn::IfThenElse(hn::RebindMask(Reals(), plain), value, hn::NaN(Reals()));
}

template <std::size_t WordCount>
void convert_run(const Run& run, std::size_t count, char decimal, double* values) {
  const Reals reals;
  for (std::size_t at = 0; at < count; at += hn::Lanes(reals)) {
    const Real converted = convert_lanes<WordCount>(run, at, decimal);
    if (at + hn::Lanes(reals) <= count) {
      hn::StoreU(converted, reals, values + at);
    } else {
      std::array<double, hn::MaxLanes(reals)> last{};
      hn::StoreU(converted, reals, last.data());
      std::copy_n(last.begin(), count - at, values + at);
    }
  }
}

inline void read_decimals(std::string_view text, std::span<const std::string_view> cells,
                          std::size_t width, std::span<const DecimalColumn> columns) {
  const std::size_t rows = cells.size() / width;
  Run run{};
  // Some rows at a time across all columns, so that their text stays in the cache.
  for (std::size_t first = 0; first < rows; first += run_cells) {
    const std::size_t count = std::min(run_cells, rows - first);
    for (const DecimalColumn& column : columns) {
      const std::string_view* const top = &cells[first * width + column.column];
      std::string_view sample = *top;
      take_exponent(sample);
      const std::size_t longest =
          (sample.size() < top->size() ? load_run<true> : load_run<false>)(text, top, width, count,
                                                                           run);
      (longest <= 8    ? convert_run<1>
       : longest <= 16 ? convert_run<2>
                       : convert_run<3>)(run, count, column.decimal, column.values + first);
    }
  }
}
#endif
