#pragma once

// What the parts of the module lpexplain._native.core share.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "lpexplain/lpexplain.hpp"

namespace lpexplain::python {

namespace nb = nanobind;

/// The keyword arguments of a call.
struct Settings {
  /// Throws TypeError for a name or a type that it does not know.
  explicit Settings(const nb::dict& given);

  ReadOptions reading;
  Options method;
  Context machine;  ///< Without hooks.
  nb::object on_progress;
};

/// `message`, with Python's arguments in place of the command's options: keep_codes=True.
std::string in_keywords(std::string_view message);
/// The same for a table's notes.
TableInfo in_keywords(TableInfo table);

/// Runs `work` without the GIL. Ctrl-C stops it, and notices become warnings.
void run_released(const Settings& settings, const std::function<void(const Context&)>& work);

template <class Work>
auto released(const Settings& settings, const Work& work) {
  std::optional<std::invoke_result_t<Work, const Context&>> result;
  run_released(settings, [&](const Context& context) { result.emplace(work(context)); });
  return std::move(*result);
}

struct OpenTable {
  std::shared_ptr<const Table> table;
  std::optional<Outliers> outliers;
  std::optional<RowNumber> top;
};

template <class T>
using ArrayOut = nb::ndarray<nb::numpy, T>;

/// Hands `cells` over to NumPy.
template <class Cells, class T>
ArrayOut<T> to_numpy(Cells cells, std::span<T> (*view)(Cells&),
                     std::initializer_list<std::size_t> shape) {
  auto owned = std::make_unique<Cells>(std::move(cells));
  const nb::capsule owner(owned.get(),
                          [](void* held) noexcept { delete static_cast<Cells*>(held); });
  return {view(*owned.release()).data(), shape, owner};
}

template <class T>
ArrayOut<T> to_numpy(std::vector<T> values) {
  const std::size_t size = values.size();
  return to_numpy(std::move(values), +[](std::vector<T>& held) { return std::span(held); }, {size});
}

template <class T>
ArrayOut<T> to_numpy(Matrix<T> matrix) {
  const std::size_t rows = matrix.rows(), columns = matrix.columns();
  return to_numpy(std::move(matrix), +[](Matrix<T>& held) { return held.cells(); },
                  {rows, columns});
}

template <class T>
using ListIn = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::vector<T> to_vector(const ListIn<T>& array) {
  return {array.data(), array.data() + array.size()};
}

inline nb::bytes to_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }
inline std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// An episode's leading columns over time.
struct EpisodePicture {
  struct Lane {
    std::string column, change;
    std::vector<double> times, lows, middles, highs;
  };
  std::string title;
  bool leading = false;  ///< The report draws it unasked.
  bool dated = false;    ///< Times are seconds since 1970.
  double start = 0, end = 0;
  std::vector<Lane> lanes;  ///< Only the episodes that matter most have any.
};
std::vector<EpisodePicture> episode_pictures(const Explanation& explanation);

void bind_tables(nb::module_& module);
void bind_pictures(nb::module_& module);
void bind_model(nb::module_& module);
void bind_results(nb::module_& module);
void bind_comparison(nb::module_& module);
void bind_forest(nb::module_& module);
void bind_classifier(nb::module_& module);

}  // namespace lpexplain::python
