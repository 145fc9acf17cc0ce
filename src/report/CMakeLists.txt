find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
target_include_directories(lpexplain SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})

# Each asset becomes a string: page.css is assets::page_css.
foreach(asset comparison.html episode.html episodes.html figure.html group.html head.html
              method.html opening.html page.css page.html page.js plot.css)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS assets/${asset})
  file(READ assets/${asset} text)
  string(MAKE_C_IDENTIFIER ${asset} name)
  string(APPEND asset_definitions
    "inline constexpr std::string_view ${name} = R\"asset(${text})asset\";\n")
endforeach()
configure_file(assets.hpp.in embedded/report/assets.hpp @ONLY)
target_include_directories(lpexplain PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)

lpexplain_sources(lpexplain
  assignment_lines.cpp
  assignment_overview.cpp
  axis.cpp
  bayes_summary.cpp
  bench_output.cpp
  canvas.cpp
  change_charts.cpp
  change_report.cpp
  charts.cpp
  comparison.cpp
  csv.cpp
  density.cpp
  json.cpp
  label_space.cpp
  layout.cpp
  method_figures.cpp
  npy.cpp
  oddest_rows.cpp
  output_file.cpp
  page.cpp
  page_rows.cpp
  plot_data.cpp
  plotter.cpp
  repeated_points.cpp
  rule_drawing.cpp
  rule_region.cpp
  scatter.cpp
  scope.cpp
  shares.cpp
  sparse_edge.cpp
  summary.cpp
  svg_files.cpp
  template.cpp
  timeline.cpp
  trace_chart.cpp
  view.cpp
  wording.cpp)
