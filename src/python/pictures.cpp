#include <fmt/core.h>
#include <nanobind/stl/array.h>

#include <algorithm>

#include "base/lists.hpp"
#include "python/binding.hpp"
#include "report/change_report.hpp"
#include "report/trace_chart.hpp"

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

void bind_episode_picture(nb::module_& module) {
  using Lane = EpisodePicture::Lane;
  nb::class_<Lane>(module, "Lane")
      .def_ro("column", &Lane::column)
      .def_ro("change", &Lane::change)
      .def_ro("times", &Lane::times)
      .def_ro("lows", &Lane::lows)
      .def_ro("middles", &Lane::middles)
      .def_ro("highs", &Lane::highs);
  nb::class_<EpisodePicture>(module, "EpisodePicture")
      .def_ro("title", &EpisodePicture::title)
      .def_ro("leading", &EpisodePicture::leading)
      .def_ro("dated", &EpisodePicture::dated)
      .def_ro("start", &EpisodePicture::start)
      .def_ro("end", &EpisodePicture::end)
      .def_ro("lanes", &EpisodePicture::lanes);
}

EpisodePicture::Lane lane_of(const TableInfo& table, const ColumnChange& change,
                             const Trace& trace) {
  EpisodePicture::Lane lane{lane_title(table, change),
                            change.text + (change.clear ? "" : " (not beyond chance)")};
  for (const auto& [time, low, middle, high] : trace.points) {
    lane.times.push_back(time);
    lane.lows.push_back(low);
    lane.middles.push_back(middle);
    lane.highs.push_back(high);
  }
  return lane;
}

}  // namespace

std::vector<EpisodePicture> episode_pictures(const Explanation& explanation) {
  const TableInfo& table = explanation.table;
  const std::vector<std::size_t> leading = leading_episodes(explanation);
  std::vector<EpisodePicture> pictures;
  for (const Episode& episode : explanation.episodes) {
    EpisodePicture picture{fmt::format("Episode {}: {}, in group {}", pictures.size() + 1,
                                       when_phrase(table, episode), episode.group + 1),
                           contains(leading, pictures.size()), table.time_kind == TimeKind::date,
                           episode.start, episode.end};
    for (std::size_t k = 0; k < episode.traces.size(); ++k)
      picture.lanes.push_back(lane_of(table, episode.columns[k], episode.traces[k]));
    pictures.push_back(std::move(picture));
  }
  return pictures;
}

void bind_pictures(nb::module_& module) {
  bind_episode_picture(module);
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
