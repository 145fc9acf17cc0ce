// The best perfect matching of up to 32 ranks: the Hungarian method, by shortest augmenting paths.
//
// A team of lanes solves one problem, one lane to a column. The back end's `team` offers:
//
//   Each<T>               one T for each lane, read as value[lane] inside `each`
//   each(body)            body(lane) on every lane
//   read(value, lane)     one lane's value, for all
//   lowest(value)         the first lane with the lowest value, for all

/// The weight that joins two ranks of two lists.
LPX_RULE float edge_weight(const Matchings& job, std::int32_t pair, std::int32_t other, int rank,
                           int other_rank) {
  const auto last = static_cast<std::int32_t>(job.closeness.rows - 1);
  const float entry = job.closeness(pair < last ? pair : last, other < last ? other : last);
  return (pair == other ? 1.0F : entry) * job.decay[rank > other_rank ? rank : other_rank];
}

/// `edges` has `length` rows of Team::width finite weights.
template <class Team>
LPX_RULE float match_by_hungarian(const Team& team, const float* edges, int length) {
  constexpr float far = 1e30F;
  constexpr int none = -1;
  typename Team::template Each<float> price, distance, open_distance, closed;
  typename Team::template Each<int> owner, came_from;
  team.each([&](int column) {
    price[column] = 0;
    owner[column] = none;
  });

  for (int new_row = 0; new_row < length; ++new_row) {
    team.each([&](int column) {
      distance[column] = far;
      came_from[column] = none;
      closed[column] = column < length ? 0 : far;
    });

    // Dijkstra's search from the new row, over what each move gives up, to a column with no owner.
    int row = new_row;
    int reached = none;
    float offset = 0;
    float length_so_far = 0;
    while (true) {
      const float* weights = edges + row * Team::width;
      team.each([&](int column) {
        const float through = offset + (price[column] - weights[column]) + closed[column];
        const bool shorter = through < distance[column];
        distance[column] = shorter ? through : distance[column];
        came_from[column] = shorter ? reached : came_from[column];
        open_distance[column] = distance[column] + closed[column];
      });
      reached = team.lowest(open_distance);
      length_so_far = team.read(distance, reached);
      row = team.read(owner, reached);
      if (row == none) break;
      team.each([&](int column) { closed[column] = column == reached ? far : closed[column]; });
      offset = length_so_far - (team.read(price, reached) - edges[row * Team::width + reached]);
    }

    // Raise the prices of the columns passed, so that every row still holds its best bargain.
    team.each([&](int column) {
      const float rise = length_so_far - distance[column];
      price[column] += rise > 0 ? rise : 0;
    });

    // Hand each column on the path to the row that reached it.
    while (reached != none) {
      const int before = team.read(came_from, reached);
      const int taker = before == none ? new_row : team.read(owner, before);
      team.each([&](int column) { owner[column] = column == reached ? taker : owner[column]; });
      reached = before;
    }
  }

  float total = 0;
  for (int column = 0; column < length; ++column) {
    total += edges[team.read(owner, column) * Team::width + column];
  }
  return total;
}
