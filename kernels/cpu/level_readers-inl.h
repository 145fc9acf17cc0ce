// Reading, for each lane, the node at its slot of a level.

struct NodeLanes {
  BoxLanes box;
  Floats value;
  Ints links;
};

/// For the first level, where every query is at slot 1.
struct RootReader {
  NodeLanes root;

  LPX_RULE explicit RootReader(const Level& level) {
    const Box& box = level.boxes[1];
    root = {{splat(box.low_x), splat(box.low_y), splat(box.high_x), splat(box.high_y)},
            splat(level.forks[1].value),
            splat(level.forks[1].links)};
  }
  LPX_RULE NodeLanes read(const std::int32_t* /*slots*/) const { return root; }
};

/// For a level of up to `Vectors` vectors. Each field stays in registers and is read by shuffles,
/// several times faster than by a gather.
template <int Vectors>
class ShuffleReader {
 public:
  LPX_RULE explicit ShuffleReader(const Level& level) {
    LPX_UNROLL
    for (int k = 0; k < Vectors; ++k) {
      hn::LoadInterleaved4(floats, &level.boxes[k * lanes].low_x, low_x_[k], low_y_[k], high_x_[k],
                           high_y_[k]);
      hn::LoadInterleaved2(floats, &level.forks[k * lanes].value, values_[k], links_[k]);
    }
  }

  LPX_RULE NodeLanes read(const std::int32_t* of_lanes) const {
    const Ints slots = load(of_lanes);
    return {{shuffle(low_x_, slots), shuffle(low_y_, slots), shuffle(high_x_, slots),
             shuffle(high_y_, slots)},
            shuffle(values_, slots),
            BitCast(ints, shuffle(links_, slots))};
  }

 private:
  template <int First = 0, int Count = Vectors>
  static LPX_RULE Floats shuffle(const Floats* field, Ints slots) {
    constexpr auto width = static_cast<std::int32_t>(lanes);
    if constexpr (Count == 1) {
      const Ints lane = Vectors == 1 ? slots : slots & splat(width - 1);
      return TableLookupLanes(field[First], hn::IndicesFromVec(floats, lane));
#if HWY_TARGET == HWY_AVX3
    } else if constexpr (Count == 2) {
      // Highway 1.0 has no lookup in two vectors.
      return {_mm512_permutex2var_ps(field[First].raw, slots.raw, field[First + 1].raw)};
#endif
    } else {
      constexpr int front = Count > 2 ? 2 : 1;
      return IfThenElse(to_floats(slots > splat((First + front) * width - 1)),
                        shuffle<First + front, Count - front>(field, slots),
                        shuffle<First, front>(field, slots));
    }
  }

  Floats low_x_[Vectors], low_y_[Vectors], high_x_[Vectors], high_y_[Vectors];
  Floats values_[Vectors], links_[Vectors];
};

#if HWY_TARGET == HWY_AVX2
inline constexpr std::size_t most_shuffled_vectors = 1;

/// For a level of any width. It loads each lane's node whole and turns those into fields. On AVX2
/// that beats gathers, and shuffles of more than one vector.
struct WideReader {
  Level level;

  LPX_RULE NodeLanes read(const std::int32_t* slots) const {
    const hn::Repartition<double, FloatTag> doubles;
    const hn::Half<FloatTag> half;
    // Lanes k and k + 4. A fork comes with the next one, which is dropped.
    const auto two = [&](const auto* nodes, int k) {
      const auto of = [&](int lane) {
        return hn::LoadU(
            half, reinterpret_cast<const float*>(nodes + static_cast<std::uint32_t>(slots[lane])));
      };
      return Combine(floats, of(k + 4), of(k));
    };
    const auto lower = [&](Floats a, Floats b) {
      return BitCast(floats, InterleaveLower(doubles, BitCast(doubles, a), BitCast(doubles, b)));
    };
    const auto upper = [&](Floats a, Floats b) {
      return BitCast(floats, InterleaveUpper(doubles, BitCast(doubles, a), BitCast(doubles, b)));
    };
    const Floats a = two(level.boxes, 0), b = two(level.boxes, 1);
    const Floats c = two(level.boxes, 2), d = two(level.boxes, 3);
    const Floats lows_ab = InterleaveLower(floats, a, b), lows_cd = InterleaveLower(floats, c, d);
    const Floats highs_ab = InterleaveUpper(floats, a, b), highs_cd = InterleaveUpper(floats, c, d);
    const Floats forks_ab = InterleaveLower(floats, two(level.forks, 0), two(level.forks, 1));
    const Floats forks_cd = InterleaveLower(floats, two(level.forks, 2), two(level.forks, 3));
    return {{lower(lows_ab, lows_cd), upper(lows_ab, lows_cd), lower(highs_ab, highs_cd),
             upper(highs_ab, highs_cd)},
            lower(forks_ab, forks_cd),
            BitCast(ints, upper(forks_ab, forks_cd))};
  }
};
#else
inline constexpr std::size_t most_shuffled_vectors = lanes > 1 ? 4 : 0;

/// For a level of any width.
struct WideReader {
  Level level;

  LPX_RULE NodeLanes read(const std::int32_t* of_lanes) const {
    const Ints slots = load(of_lanes);
    const auto of_box = [&](const float& first) {
      return hn::GatherOffset(floats, &first, hn::ShiftLeft<4>(slots));
    };
    static_assert(sizeof(Box) == 1 << 4 && sizeof(Fork) == 1 << 3);
    const Box& box = *level.boxes;
    return {{of_box(box.low_x), of_box(box.low_y), of_box(box.high_x), of_box(box.high_y)},
            hn::GatherOffset(floats, &level.forks->value, hn::ShiftLeft<3>(slots)),
            hn::GatherOffset(ints, &level.forks->links, hn::ShiftLeft<3>(slots))};
  }
};
#endif
