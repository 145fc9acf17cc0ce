#pragma once

// What a column's name says about it. Names are taken word by word: "orderId" is an id, and
// "humid" is not.

#include <string_view>

namespace lpexplain {

/// outlier or anomaly, after an optional "is".
bool names_label(std::string_view name);

/// id, order_id, UUID, or the "Unnamed: 0" that pandas gives a saved index.
bool names_id(std::string_view name);

/// index, row or "sample no": an id if it rises, and else perhaps a measurement.
bool names_sequence(std::string_view name);

/// A name under which 20240131 or 45322 is a date.
bool names_date(std::string_view name);

/// A name under which 1706700000 is a count of seconds since 1970.
bool names_time(std::string_view name);

}  // namespace lpexplain
