#include "lpexplain/cause.hpp"

namespace lpexplain {

std::string_view reason_kind_name(ReasonKind kind) {
  switch (kind) {
    case ReasonKind::one_column:
      return "one_column";
    case ReasonKind::both_columns:
      return "both_columns";
    case ReasonKind::combination:
      return "combination";
    case ReasonKind::no_simple_rule:
      return "no_simple_rule";
    case ReasonKind::not_judged:
      return "not_judged";
    case ReasonKind::missing_values:
      return "missing_values";
    case ReasonKind::nothing_stands_out:
      break;
  }
  return "nothing_stands_out";
}

}  // namespace lpexplain
