// The new value of a cell under each CellUpdate. The back end's `at` reads what lies at the cell's
// place: of(matrix), and of_row(list) and of_column(list).

template <class At>
LPX_RULE Floats updated(const Rescale& update, Floats cell, const At& /*at*/) {
  return Max((cell - splat(update.low)) * splat(update.factor), splat(0.0F));
}

template <class At>
LPX_RULE Floats updated(const Closeness& update, Floats cell, const At& at) {
  const Floats norms = at.of_row(update.square_norms) + at.of_column(update.square_norms);
  return splat(1.0F) / (splat(1.0F) + Sqrt(Max(norms - (cell + cell), splat(0.0F))));
}

/// exp(-x) for large x, kept clear of denormal results, which are slow in every later product.
LPX_RULE Floats decayed(Floats x) {
  constexpr float negligible = 40;
  return IfThenElse(x > splat(negligible), splat(0.0F),
                    exp_of(splat(0.0F) - Min(x, splat(negligible))));
}

template <class At>
LPX_RULE Floats updated(const SkipGramError& update, Floats cell, const At& at) {
  constexpr float saturated = -80;  // Past it, the exponential overflows.
  const Floats sigmoid = splat(1.0F) / (splat(1.0F) + decayed(Max(cell, splat(saturated))));
  const Floats share = at.of(update.counts) * at.of_row(update.inverse_totals);
  return share - (share + at.of_column(update.noise)) * sigmoid;
}

template <class At>
LPX_RULE Floats updated(const LocalAffinity& update, Floats cell, const At& at) {
  const Floats distance = Max(splat(update.self) - cell, splat(0.0F));
  return decayed((distance * at.of_row(update.inverse_scales)) *
                 (distance * at.of_column(update.inverse_scales)));
}

template <class At>
LPX_RULE Floats updated(const SymmetricScale& update, Floats cell, const At& at) {
  return cell * (at.of_row(update.factors) * at.of_column(update.factors));
}
