#include "python/binding.hpp"

namespace lpexplain::python {
namespace {

using Values = nb::ndarray<const double, nb::ndim<2>, nb::device::cpu>;

ArrayTable table_of(const Values& values) {
  return ArrayTable(
      {values.data(), values.shape(0), values.shape(1), values.stride(0), values.stride(1)});
}

struct Forest {
  Detector detector;
};

Forest fit_forest(const Values& values, const Settings& settings) {
  DetectOptions options = detect_options_for(settings.method);
  options.trees = settings.method.score.trees.value_or(options.trees);
  options.sample = settings.method.score.sample;
  const ArrayTable table = table_of(values);
  return {released(settings,
                   [&](const Context& context) { return fit_detector(table, options, context); })};
}

}  // namespace

void bind_forest(nb::module_& module) {
  nb::class_<Forest>(module, "Forest")
      .def("scores",
           [](const Forest& forest, const Values& values, const Settings& settings) {
             const ArrayTable table = table_of(values);
             return to_numpy(released(settings, [&](const Context& context) {
               return score_rows(forest.detector, table, context);
             }));
           })
      .def("__getstate__",
           [](const Forest& forest) { return to_bytes(save_detector(forest.detector)); })
      .def("__setstate__", [](Forest& forest, const nb::bytes& bytes) {
        new (&forest) Forest{load_detector(view_of(bytes))};
      });
  module.def("fit_forest", fit_forest);
  module.def("outlier_threshold", [](const ListIn<float>& scores) {
    return flag_outliers(to_vector(scores)).threshold;
  });
}

}  // namespace lpexplain::python
