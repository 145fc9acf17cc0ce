#include <cmath>

#include "io/arrow/import.hpp"
#include "io/frame/memory_cells.hpp"
#include "python/binding.hpp"

namespace lpexplain::python {
namespace {

using Vector = nb::ndarray<nb::ro, nb::ndim<1>, nb::device::cpu>;

io::Elements elements_of(const Vector& array) {
  return {std::make_shared<Vector>(array), static_cast<const char*>(array.data()),
          array.stride(0) * static_cast<std::ptrdiff_t>(array.itemsize())};
}

FrameColumn number_column(const Vector& array) {
  using Code = nb::dlpack::dtype_code;
  const auto code = static_cast<Code>(array.dtype().code);
  const char family = code == Code::Float ? 'f' : code == Code::Int ? 'i' : 'u';
  const bool known = family != 'u' || code == Code::UInt || code == Code::Bool;
  FrameColumn column = io::number_column(elements_of(array), family, known ? array.itemsize() : 0);
  if (!column.cells) throw nb::type_error("the array holds no real numbers");
  if (code == Code::Bool) column.type = CellType::flag;
  return column;
}

FrameColumn tick_column(const Vector& ticks, std::int64_t per_second, bool dates) {
  const CellType type = dates ? CellType::date : CellType::number;
  return {"",
          type,
          io::tick_cells(elements_of(ticks), ticks.itemsize(), per_second, type),
          {"", dates ? ColumnOrigin::Numbers::plain : ColumnOrigin::Numbers::durations}};
}

/// Each object as `str` spells it. None and NaN are missing.
FrameColumn text_column(const nb::list& objects) {
  std::string text;
  std::vector<std::size_t> ends = {0};
  std::vector<bool> absent;
  for (const nb::handle object : objects) {
    absent.push_back(object.is_none() ||
                     (nb::isinstance<nb::float_>(object) && std::isnan(nb::cast<double>(object))));
    if (!absent.back()) {
      const auto utf8 = nb::steal<nb::bytes>(
          PyUnicode_AsEncodedString(nb::str(object).ptr(), "utf-8", "backslashreplace"));
      if (!utf8.is_valid()) throw nb::python_error();
      text += view_of(utf8);
    }
    ends.push_back(text.size());
  }
  return {"", CellType::text,
          io::text_cells([text = std::move(text), ends = std::move(ends), absent](std::size_t row) {
            return absent[row]
                       ? std::string_view()
                       : std::string_view(text).substr(ends[row], ends[row + 1] - ends[row]);
          })};
}

FrameColumn category_column(const Vector& codes, const nb::list& categories) {
  return {"", CellType::category,
          io::coded_cells(number_column(codes).cells, text_column(categories).cells)};
}

FrameColumn masked_column(FrameColumn column, const Vector& mask) {
  column.cells = io::with_gaps(column.cells, [flags = elements_of(mask)](std::size_t row) {
    return flags.at<char>(row) != 0;
  });
  return column;
}

FrameColumn reached_by(FrameColumn column, const std::string& pandas) {
  column.origin.pandas = pandas;
  return column;
}

FrameColumn in_zone(FrameColumn column, const std::string& zone) {
  column.origin.zone = zone;
  return column;
}

Frame make_frame(std::size_t rows, const std::vector<std::string>& names,
                 std::vector<FrameColumn> columns) {
  for (std::size_t k = 0; k < columns.size(); ++k) columns[k].name = names.at(k);
  return {rows, std::move(columns)};
}

template <class Struct>
Struct& in_capsule(const nb::capsule& capsule, const char* name) {
  void* const pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (pointer == nullptr) throw nb::python_error();
  return *static_cast<Struct*>(pointer);
}

FrameStream stream_in(const nb::capsule& capsule) {
  return io::arrow_frames(in_capsule<ArrowArrayStream>(capsule, "arrow_array_stream"));
}

std::vector<Frame> all_frames(const nb::capsule& capsule) {
  const FrameStream next = stream_in(capsule);
  const nb::gil_scoped_release release;
  std::vector<Frame> frames;
  while (std::optional<Frame> frame = next()) frames.push_back(std::move(*frame));
  return frames;
}

/// `exchange` takes a list of (partition, request), and gives an iterable of the replies.
Partitions python_partitions(std::size_t count, const nb::callable& exchange) {
  const std::shared_ptr<nb::callable> kept(new nb::callable(exchange), [](nb::callable* held) {
    const nb::gil_scoped_acquire gil;
    delete held;
  });
  return {count,
          [kept](std::span<const PartitionRequest> requests, const PartitionReceiver& receive) {
            const nb::gil_scoped_acquire gil;
            nb::list letters;
            for (const auto& [partition, bytes] : requests)
              letters.append(nb::make_tuple(partition, to_bytes(bytes)));
            std::size_t position = 0;
            for (const nb::handle item : (*kept)(letters)) {
              const auto reply = nb::cast<nb::bytes>(item);
              const std::string_view bytes = view_of(reply);
              const nb::gil_scoped_release release;
              receive(position++, bytes);
            }
          }};
}

template <class Source>
OpenTable open_with(Dataset (*read)(Source, const ReadOptions&, const Context&),
                    std::remove_cvref_t<Source> source, const Settings& settings) {
  Dataset data = released(settings, [&](const Context& context) {
    return read(std::move(source), settings.reading, context);
  });
  return {std::move(data.table), std::move(data.outliers), data.top};
}

/// Reads the one column of `marks` as a table's labels are read.
void choose_marked(OpenTable& open, Frame marks, Settings settings) {
  settings.reading.outliers.label = marks.columns.at(0).name;
  // A table must have a feature.
  marks.columns.push_back({"blank", CellType::number, std::make_shared<FrameCells>()});
  settings.reading.columns.features = {"blank"};
  open.outliers = open_with(read_frames, {std::move(marks)}, settings).outliers;
}

FrameStream python_frames(const nb::iterator& frames) {
  return [&frames]() -> std::optional<Frame> {
    const nb::gil_scoped_acquire gil;
    return nb::cast<std::optional<Frame>>(
        nb::module_::import_("builtins").attr("next")(frames, nb::none()));
  };
}

void bind_open_table(nb::module_& module) {
  nb::class_<OpenTable>(module, "Table")
      .def_prop_ro("rows", [](const OpenTable& open) { return open.table->info().rows; })
      .def_prop_ro("features", [](const OpenTable& open) { return open.table->info().features; })
      .def(
          "choose",
          [](OpenTable& open, const ListIn<RowNumber>& rows,
             const std::optional<std::string>& rule) {
            open.outliers = {to_vector(rows)};
            if (rule) open.outliers->rule = *rule;
          },
          nb::arg("rows"), nb::arg("rule") = nb::none())
      .def("choose_marked", choose_marked)
      .def("values", [](const OpenTable& open, const ListIn<RowNumber>& rows) {
        return to_numpy(open.table->fetch({}, to_vector(rows)));
      });
}

}  // namespace

void bind_tables(nb::module_& module) {
  nb::class_<FrameColumn>(module, "Column");  // NOLINT(bugprone-unused-raii)
  module.def("number_column", number_column);
  module.def("tick_column", tick_column);
  module.def("text_column", text_column);
  module.def("category_column", category_column);
  module.def("masked_column", masked_column);
  module.def("reached_by", reached_by);
  module.def("in_zone", in_zone);
  module.def("arrow_column", [](const nb::capsule& schema, const nb::capsule& array) {
    return io::arrow_column(in_capsule<ArrowSchema>(schema, "arrow_schema"),
                            in_capsule<ArrowArray>(array, "arrow_array"));
  });

  nb::class_<Frame>(module, "Frame").def_ro("rows", &Frame::rows);
  module.def("make_frame", make_frame);
  module.def("arrow_frames", all_frames);

  bind_open_table(module);
  module.def("read_frames", [](std::vector<Frame> frames, const Settings& settings) {
    return open_with(read_frames, std::move(frames), settings);
  });
  module.def("read_files", [](const std::vector<nb::bytes>& names, const Settings& settings) {
    std::vector<std::filesystem::path> paths;
    paths.reserve(names.size());
    for (const nb::bytes& name : names) paths.emplace_back(view_of(name));
    return open_with(read_joined_table, paths, settings);
  });
  module.def("read_stream", [](const nb::capsule& stream, const Settings& settings) {
    return open_with(read_stream, stream_in(stream), settings);
  });
  module.def("read_frame_stream", [](const nb::iterator& frames, const Settings& settings) {
    return open_with(read_stream, python_frames(frames), settings);
  });
  module.def("read_partitions",
             [](std::size_t count, const nb::callable& exchange, const Settings& settings) {
               return open_with(read_partitions, python_partitions(count, exchange), settings);
             });
  module.def("answer_request",
             [](const Frame& partition, const nb::bytes& request, const Settings& settings) {
               const std::string_view bytes = view_of(request);
               return to_bytes(released(settings, [&](const Context& context) {
                 return answer_request(partition, bytes, context);
               }));
             });
}

}  // namespace lpexplain::python
