#pragma once

#include <array>
#include <cstddef>

#include "lpexplain/generate.hpp"
#include "runtime/random.hpp"

namespace lpexplain {

/// How the two columns of a pair depend on each other.
enum class Shape { line, curve, blobs, ring };
constexpr std::size_t shape_count = 4;

using ShapePoint = std::array<double, 2>;

/// Two independent standard normal values.
ShapePoint normal_point(RandomStream& random);

ShapePoint ordinary_point(Shape shape, RandomStream& random);
ShapePoint faulty_point(Shape shape, Fault fault, RandomStream& random);

}  // namespace lpexplain
