#pragma once
#include <cstdio>
#include <cstdlib>
#define KNOB(n, d)                                           \
  ([] {                                                      \
    static const double v = getenv(n) ? atof(getenv(n)) : d; \
    return v;                                                \
  }())
