// The best perfect matching of up to 8 ranks, as a programme over subsets of columns: best[subset]
// matches the first |subset| rows to those columns. It has no branch, so each lane takes its own
// problem. Every index is a constant, so the table lives in registers.

/// The closeness of two pairs, from the table's entry for them. See Matchings::closeness.
LPX_RULE Floats pair_closeness(Floats entry, Ints pair, Ints other) {
  return IfThenElse(to_floats(pair == other), splat(1.0F), entry);
}

template <int Length, unsigned Subset>
LPX_RULE Floats best_of_subset(const Floats* best, const Floats* edges) {
  constexpr int first = __builtin_ctz(Subset);
  if constexpr (Subset == 1U << first) {
    return edges[first];
  } else {
    Floats weight = best[Subset ^ (1U << first)] + edges[first];
    LPX_UNROLL
    for (int column = first + 1; column < Length; ++column) {
      if ((Subset >> column & 1U) != 0) {
        weight = larger_positive(weight, best[Subset ^ (1U << column)] + edges[column]);
      }
    }
    return weight;
  }
}

/// The next larger number with as many bits set.
LPX_RULE constexpr unsigned next_subset(unsigned subset) {
  const unsigned lowest = subset & (0U - subset);
  const unsigned carried = subset + lowest;
  return carried | ((subset ^ carried) / lowest) >> 2U;
}

template <int Length, unsigned Subset>
LPX_RULE void fill_subsets(Floats* best, const Floats* edges) {
  if constexpr (Subset < 1U << Length) {
    best[Subset] = best_of_subset<Length, Subset>(best, edges);
    fill_subsets<Length, next_subset(Subset)>(best, edges);
  }
}

template <int Length, int Row, class ReadRow>
LPX_RULE void match_rows(Floats* best, const float* decay, const ReadRow& read_row) {
  if constexpr (Row < Length) {
    Floats edges[Length];
    read_row(Row, edges);
    LPX_UNROLL
    for (int column = 0; column < Length; ++column) {
      edges[column] = edges[column] * splat(decay[column > Row ? column : Row]);
    }
    fill_subsets<Length, (2U << Row) - 1>(best, edges);
    match_rows<Length, Row + 1>(best, decay, read_row);
  }
}

/// `read_row(row, closeness)` gives one rank's closeness to each rank of the other list.
template <int Length, class ReadRow>
LPX_RULE Floats match_by_subsets(const float* decay, const ReadRow& read_row) {
  Floats best[1U << Length];
  match_rows<Length, 0>(best, decay, read_row);
  return best[(1U << Length) - 1];
}
