#include "partitions/remote_reader.hpp"

#include <algorithm>
#include <utility>

#include "base/lists.hpp"
#include "io/frame/packed_frame.hpp"

namespace lpexplain::remote {
namespace {

using nlohmann::json;

/// Stands for the table while its spellings are guessed from the first rows.
class HeadSource final : public io::Source {
 public:
  explicit HeadSource(const RemoteParts& parts) {
    constexpr RowNumber enough_rows = 64;
    info = parts.info();
    parts.pick(count_to<RowNumber>(std::min(parts.rows(), enough_rows)), [&](Frame picked) {
      // As text, since the rows may come from partitions with other types.
      const io::Block block = io::as_block(std::move(picked));
      for (std::size_t row = 0; row < block.rows; ++row) {
        for (std::size_t k = 0; k < block.columns; ++k) cells_.push_back(block.text(row, k));
      }
    });
  }

  void read(std::size_t /*index*/, io::Block& block) const override {
    block.columns = info.columns.size();
    block.rows = cells_.size() / block.columns;
    block.cells.assign(cells_.begin(), cells_.end());
  }

 private:
  std::vector<std::string> cells_;
};

}  // namespace

RemoteParts::RemoteParts(Partitions partitions) : partitions_(std::move(partitions)) {
  std::vector<PartitionRequest> requests;
  requests.reserve(partitions_.count);
  for (std::size_t k = 0; k < partitions_.count; ++k)
    requests.push_back({k, to_cbor({{"task", Task::describe}})});
  partitions_.exchange(requests, [&](std::size_t partition, std::string_view bytes) {
    const json reply = json::from_cbor(bytes);
    Frame shape{reply.at("rows")};
    for (std::size_t k = 0; k < reply.at("names").size(); ++k) {
      shape.columns.push_back({reply["names"][k], reply.at("types").at(k).get<CellType>(), nullptr,
                               reply.at("origins").at(k).get<ColumnOrigin>()});
    }
    if (parts_.empty()) info_ = io::describe_columns(shape);
    if (shape.rows == 0) return;
    io::require_same_columns(info_, shape);
    parts_.push_back({partition, rows_, shape.rows});
    rows_ += static_cast<RowNumber>(shape.rows);
  });
  info_.blocks = parts_.size();
}

void RemoteParts::ask_all(json request, const OnReply& read) const {
  // A request may be as large as the sample, so only so many exist at once.
  constexpr std::size_t most_bytes = std::size_t{1} << 28;
  for (std::size_t first = 0; first < parts_.size();) {
    std::vector<PartitionRequest> requests;
    for (std::size_t k = first, bytes = 0; k < parts_.size() && bytes < most_bytes; ++k) {
      request["first_row"] = parts_[k].first_row;
      requests.push_back({parts_[k].partition, to_cbor(request)});
      bytes += requests.back().bytes.size();
    }
    partitions_.exchange(requests, [&](std::size_t position, std::string_view reply) {
      read(parts_[first + position], json::from_cbor(reply));
    });
    first += requests.size();
  }
}

void RemoteParts::pick(std::span<const RowNumber> rows,
                       const std::function<void(Frame)>& visit) const {
  std::vector<PartitionRequest> requests;
  auto next = rows.begin();
  for (const Part& part : parts_) {
    std::vector<RowNumber> own;
    for (; next != rows.end() && std::cmp_less(*next - part.first_row, part.rows); ++next) {
      own.push_back(*next - part.first_row);
    }
    if (!own.empty())
      requests.push_back({part.partition, to_cbor({{"task", Task::pick}, {"rows", own}})});
  }
  partitions_.exchange(requests, [&](std::size_t, std::string_view reply) {
    visit(io::unpack(item_bytes(json::from_cbor(reply).at("packed"))));
  });
}

RemoteReader::RemoteReader(RemoteParts parts, const FormatOptions& options,
                           io::OutlierChoice& choice)
    : TableReader(std::make_unique<HeadSource>(parts), options),
      parts_(std::move(parts)),
      options_(options) {
  settle([&] {
    std::size_t index = 0;
    ask(Task::profile, {},
        {{"watched", choice.watched_columns()}, {"samples_words", parser().samples_words}},
        [&](const auto& part, const json& reply) {
          add_block(part.rows, reply.at("profiles").get<std::vector<io::Profile>>());
          choice.observe(index++, io::as_block(io::unpack(item_bytes(reply.at("watched")))));
        });
  });
}

void RemoteReader::ask(Task task, const io::Fields& fields, json request,
                       const RemoteParts::OnReply& read) const {
  request["task"] = task;
  request["format"] = options_;
  request["spellings"] = parser().spellings;
  request["fields"] = fields;
  parts_.ask_all(std::move(request), read);
}

void RemoteReader::scan(const Context& /*context*/, const io::Fields& fields,
                        const Table::Visitor& visit) const {
  ask(Task::scan, fields, {}, [&](const auto& part, const json& reply) {
    RowNumber first_row = part.first_row;
    for (const json& sent : reply.at("batches")) {
      std::vector<std::vector<double>> numbers;
      for (const json& values : sent.at("columns")) numbers.push_back(from_blob<double>(values));
      const std::vector<CategoryCells> categories = sent.at("categories");
      const Batch batch{first_row, sent.at("rows"), {numbers.begin(), numbers.end()}, categories};
      visit(batch);
      first_row += static_cast<RowNumber>(batch.rows);
    }
  });
}

Matrix<double> RemoteReader::fetch(const Context& context, std::span<const io::Field> fields,
                                   std::span<const RowNumber> rows) const {
  Matrix<double> values(rows.size(), fields.size());
  visit_rows(context, rows, [&](std::size_t position, const io::Block& block, std::size_t row) {
    for (std::size_t k = 0; k < fields.size(); ++k)
      values(position, k) = parser().value(block, row, fields[k]);
  });
  return values;
}

void RemoteReader::visit_rows(const Context& /*context*/, std::span<const RowNumber> rows,
                              const RowVisitor& visit) const {
  std::size_t position = 0;
  parts_.pick(rows, [&](Frame picked) {
    const io::Block block = io::as_block(std::move(picked));
    for (std::size_t row = 0; row < block.rows; ++row) visit(position++, block, row);
  });
}

std::vector<RowNumber> RemoteReader::count(const io::Fields& fields,
                                           std::span<const RowFilter> filters) const {
  std::vector<RowNumber> counts(filters.size());
  ask(Task::count, fields, {{"filters", filters}}, [&](const auto&, const json& reply) {
    for (std::size_t k = 0; k < counts.size(); ++k)
      counts[k] += reply.at("counts").at(k).get<RowNumber>();
  });
  return counts;
}

}  // namespace lpexplain::remote
