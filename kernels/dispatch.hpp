#pragma once

// From run-time values to the template arguments of the kernels.

#include <cstddef>
#include <type_traits>

#include "jobs.hpp"

namespace lpexplain {

/// Calls `body` with the first of the sizes that is at least `size`, as a type. The last takes the
/// rest.
template <int First, int... Rest, class Body>
void with_size(std::size_t size, const Body& body) {
  if constexpr (sizeof...(Rest) > 0) {
    if (size > static_cast<std::size_t>(First)) return with_size<Rest...>(size, body);
  }
  body(std::integral_constant<int, First>{});
}

template <class Body>
void with_term(GroupSums::Term term, const Body& body) {
  using Term = GroupSums::Term;
  switch (term) {
    case Term::excess:
      return body(std::integral_constant<Term, Term::excess>{});
    case Term::reaches:
      return body(std::integral_constant<Term, Term::reaches>{});
    case Term::product:
      return body(std::integral_constant<Term, Term::product>{});
  }
}

}  // namespace lpexplain
