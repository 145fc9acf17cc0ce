// A value's bin among a term's cuts.

/// Every lane reads the same cut at a time, which is several times as fast as a search by gathers.
LPX_RULE Ints bin_of(Floats value, const float* cuts) {
  Ints passed = splat(0);
  for (std::size_t k = 0; k < most_cuts; ++k) {
    const Floats cut = splat(cuts[k]);
    passed = IfThenElse(to_ints(value >= cut), splat(static_cast<std::int32_t>(2 * k + 1)), passed);
    passed = IfThenElse(to_ints(value > cut), splat(static_cast<std::int32_t>(2 * k + 2)), passed);
  }
  return IfThenElse(to_ints(is_nan(value)), splat(static_cast<std::int32_t>(bins_of_a_term - 1)),
                    passed);
}
