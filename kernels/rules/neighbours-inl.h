// A query's score by its distance to the nearest rows of a sample.

inline constexpr int neighbour_count = 10;

LPX_RULE Floats neighbour_score(const PairForests& job, const PairTask& task, Floats x, Floats y) {
  if (task.scale == 0) return splat(unscored);
  constexpr float far = 1e12F;  // Its square is finite.
  Floats nearest[neighbour_count];
  LPX_UNROLL
  for (Floats& square : nearest) square = splat(far * far);

  // Each row sinks through the sorted squares, with no branch, and the largest drops out.
  const float* const xs = job.samples.row(task.x_sample);
  const float* const ys = job.samples.row(task.y_sample);
  for (std::int32_t row = 0; row < task.sample_size; ++row) {
    const Floats across = x - splat(xs[row]), up = y - splat(ys[row]);
    Floats square = across * across + up * up;
    LPX_UNROLL
    for (Floats& kept : nearest) {
      const Floats larger = Max(kept, square);
      kept = Min(kept, square);
      square = larger;
    }
  }

  const int count = task.sample_size < neighbour_count ? task.sample_size : neighbour_count;
  Floats sum = splat(0.0F);
  LPX_UNROLL
  for (int k = 0; k < neighbour_count; ++k) sum = k < count ? sum + Sqrt(nearest[k]) : sum;
  // A row that lies on its neighbours is still scored.
  const Floats distance = Max(sum * splat(task.scale / static_cast<float>(count)), splat(1e-6F));
  return IfThenElse(is_nan(x + y), splat(unscored), distance / (splat(1.0F) + distance));
}
