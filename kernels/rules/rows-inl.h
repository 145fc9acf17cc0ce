// The terms and steps of the operations that run along a row or down a column.

template <GroupSums::Term Term>
LPX_RULE Floats group_term(Floats cell, Floats operand) {
  if constexpr (Term == GroupSums::Term::excess) {
    return Max(cell - operand, splat(0.0F));
  } else if constexpr (Term == GroupSums::Term::reaches) {
    return IfThenElse(cell < operand, splat(0.0F), splat(1.0F));
  } else {
    return cell * operand;
  }
}

/// Adds a row's slopes to its energy, and returns how far to move along them.
LPX_RULE float adagrad_stride(const AdagradStep& job, float square_sum, float& energy) {
  energy += square_sum / static_cast<float>(job.vectors.columns);
  return job.rate / sqrtf(energy);
}

/// One point of NearestAxes. `coordinate(axis)` reads it.
template <class Coordinate>
LPX_RULE void nearest_axis(int axes, Coordinate coordinate, Ints& nearest, Floats& slope) {
  Floats largest = splat(0.0F);
  Floats square_length = splat(0.0F);
  nearest = splat(0);
  for (int axis = 0; axis < axes; ++axis) {
    const Floats value = coordinate(axis);
    const auto larger = Abs(value) > Abs(largest);
    nearest = IfThenElse(to_ints(larger), splat(axis), nearest);
    largest = IfThenElse(larger, value, largest);
    square_length = square_length + value * value;
  }
  // A point at the origin has no direction to turn.
  const Floats square = largest * largest;
  slope = IfThenElse(square > splat(1e-30F), splat(-2.0F) * (square_length / square) / largest,
                     splat(0.0F));
}

/// One outlier of FillLevels, fed its pairs from the best down.
struct Filling {
  Floats step;
  Floats target;  ///< Where the level would go if no further pair counted.
  Floats level;

  LPX_RULE Filling(Floats old_level, Floats step_size)
      : step(step_size), target(old_level - step_size), level(Max(target, splat(0.0F))) {}

  /// Returns whether the level is final.
  LPX_RULE auto take(Floats score, Floats weight) {
    target = target + step * weight;
    level = Max(level, Min(score, target));
    return target >= score;
  }
};
