// A value's bin among a term's cuts, by a binary search without branches.

inline constexpr int cut_levels = 6;
inline constexpr std::size_t cut_slots = 1 << cut_levels;
static_assert(most_cuts == cut_slots - 1);

/// The cuts form a full tree, whose level l fills slots 2^l to 2^(l+1) - 1. So one step of a search
/// reads neighbours: a few vectors, or different banks of shared memory.
LPX_RULE constexpr unsigned slot_of_cut(unsigned cut) {
  const unsigned rank = cut + 1, lowest_bit = rank & (0 - rank);
  return (rank + static_cast<unsigned>(cut_slots)) / (2 * lowest_bit);
}

/// `cuts(level, place)` is the cut in slot 2^level + place.
template <class Cuts>
LPX_RULE Ints bin_of(Floats value, const Cuts& cuts) {
  Ints passed = splat(0), on_a_cut = splat(0);
  LPX_UNROLL
  for (int level = 0; level < cut_levels; ++level) {
    const Floats cut = cuts(level, passed);
    passed = passed + passed + IfThenElse(to_ints(value >= cut), splat(1), splat(0));
    on_a_cut = IfThenElse(to_ints(value == cut), splat(1), on_a_cut);
  }
  return IfThenElse(to_ints(is_nan(value)), splat(static_cast<std::int32_t>(bins_of_a_term - 1)),
                    passed + passed - on_a_cut);
}
