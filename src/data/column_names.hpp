#pragma once

// What a column's name says about it. Names are taken word by word: "orderId" is an id, and
// "humid" is not.

#include <string_view>

namespace lpexplain {

/// outlier or anomaly, after an optional "is".
bool names_label(std::string_view name);

/// fraud_score beside is_fraud; or, beside any label, Anomaly_Score or lof_score.
bool names_score_of(std::string_view name, std::string_view label);

/// "score" or "probability", which does not say of what.
bool names_bare_score(std::string_view name);

/// What a program calls an index that it saves, such as "Unnamed: 0" or __index_level_0__.
bool names_saved_index(std::string_view name);

/// index, level_0 or row: a saved index if its values may all differ.
bool names_bare_index(std::string_view name);

/// id, order_id, UUID, or a saved index.
bool names_id(std::string_view name);

/// index, row or "sample no": an id if its values count, and else perhaps a measurement.
bool names_sequence(std::string_view name);

/// A name under which 20240131 or 45322 is a date.
bool names_date(std::string_view name);

/// A name under which 2.1 and 2.10 differ.
bool names_version(std::string_view name);

/// A name under which 1706700000 is a count of seconds since 1970.
bool names_time(std::string_view name);

}  // namespace lpexplain
