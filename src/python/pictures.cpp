#include <nanobind/stl/array.h>

#include <algorithm>

#include "python/binding.hpp"

namespace lpexplain::python {
namespace {

void bind_axis(nb::module_& module) {
  const auto each = [](std::function<double(double)> ScatterAxis::*map) {
    return [map](const ScatterAxis& axis, const ListIn<double>& values) {
      std::vector<double> mapped = to_vector(values);
      std::ranges::transform(mapped, mapped.begin(), axis.*map);
      return to_numpy(std::move(mapped));
    };
  };
  nb::class_<ScatterAxis>(module, "ScatterAxis")
      .def_ro("feature", &ScatterAxis::feature)
      .def_ro("jittered", &ScatterAxis::jittered)
      .def_ro("linear", &ScatterAxis::linear)
      .def_ro("ticks", &ScatterAxis::ticks)
      .def_ro("tick_labels", &ScatterAxis::tick_labels)
      .def("position", each(&ScatterAxis::position))
      .def("value_at", each(&ScatterAxis::value_at))
      .def("ordinary", [](const ScatterAxis& axis) { return to_numpy(axis.ordinary); })
      .def("outliers", [](const ScatterAxis& axis) { return to_numpy(axis.outliers); });
}

void bind_picture_parts(nb::module_& module) {
  nb::class_<Picture::Limit>(module, "Limit")
      .def_ro("label", &Picture::Limit::label)
      .def_ro("line", &Picture::Limit::line);
  nb::class_<Picture::Region>(module, "Region")
      .def_ro("areas", &Picture::Region::areas)
      .def_ro("edges", &Picture::Region::edges)
      .def_ro("limits", &Picture::Region::limits);
  nb::class_<Picture::Bin>(module, "Bin")
      .def_ro("start", &Picture::Bin::from)
      .def_ro("end", &Picture::Bin::to)
      .def_ro("members", &Picture::Bin::members)
      .def_ro("ordinary", &Picture::Bin::ordinary);
  nb::class_<Picture::Bar>(module, "Bar")
      .def_ro("label", &Picture::Bar::label)
      .def_ro("members", &Picture::Bar::members)
      .def_ro("ordinary", &Picture::Bar::ordinary)
      .def_ro("members_text", &Picture::Bar::members_text)
      .def_ro("ordinary_text", &Picture::Bar::ordinary_text)
      .def_ro("in_rule", &Picture::Bar::in_rule);
  nb::class_<Picture::Line>(module, "ProfileLine")
      .def_ro("name", &Picture::Line::name)
      .def_ro("note", &Picture::Line::note)
      .def_ro("bins", &Picture::Line::bins)
      .def_ro("bar", &Picture::Line::bar)
      .def_ro("members", &Picture::Line::members);
}

}  // namespace

void bind_pictures(nb::module_& module) {
  bind_axis(module);
  bind_picture_parts(module);
  nb::enum_<Picture::Kind>(module, "PictureKind")
      .value("scatter", Picture::Kind::scatter)
      .value("distributions", Picture::Kind::distributions)
      .value("bars", Picture::Kind::bars)
      .value("profile", Picture::Kind::profile);
  nb::class_<Picture>(module, "Picture")
      .def_ro("group", &Picture::group)
      .def_ro("kind", &Picture::kind)
      .def_ro("scope", &Picture::scope)
      .def_ro("x", &Picture::x)
      .def_ro("y", &Picture::y)
      .def_ro("rule", &Picture::rule)
      .def_ro("bins", &Picture::bins)
      .def_ro("bars", &Picture::bars)
      .def_ro("lines", &Picture::lines);
}

}  // namespace lpexplain::python
