#include "io/formats.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/ascii.hpp"
#include "base/number_text.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

using namespace std::string_view_literals;

/// Formats that people do bring, and what to do about each.
void refuse_known_foreign(std::string_view start) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> foreign = {{
      {"\xD0\xCF\x11\xE0", "an old or password-protected Excel workbook; save it as plain .xlsx"},
      {"FEA1\0"sv, "a Feather file of version 1; save it again"},
      {"SQLite format 3", "a SQLite database; export its table as CSV"},
      {"\x89HDF", "an HDF5 file, but not MATLAB's; save its table as .npy or CSV"},
      {"%PDF-", "a PDF document, not a table"},
      {"BZh91AY", "packed with bzip2; pipe it through bzcat, and give - as the file"},
      {"\xFD"
       "7zXZ",
       "packed with xz; pipe it through xzcat, and give - as the file"},
      {"\x28\xB5\x2F\xFD", "packed with zstd; pipe it through zstdcat, and give - as the file"},
      {"version https://git-lfs", "a Git LFS pointer; `git lfs pull` fetches the table"},
  }};
  for (const auto& [magic, advice] : foreign) {
    if (start.starts_with(magic)) refuse("it is {}", advice);
  }
}

/// Their lines would pass for rows of words.
void refuse_markup(const Text& text) {
  constexpr std::uint64_t most = 256;
  const std::uint64_t size = std::min(most, text.bytes.size() - text.start);
  const auto without_spaces = [&](std::uint64_t at) {
    std::string part = text.bytes.read(at, size);
    std::erase_if(part, [](char c) { return is_space(c) || c == '\n'; });
    return part;
  };
  const std::string start = without_spaces(text.start);
  const std::string end = without_spaces(text.bytes.size() - size);
  if ((start.starts_with("{\"") && end.ends_with('}')) ||
      (start.starts_with("[{") && end.ends_with("}]")))
    refuse("it is JSON; save its table as CSV or Parquet");
  if (start.starts_with('<') && end.ends_with('>') && end.find("</") != std::string::npos)
    refuse("it is HTML or XML; save its table as CSV or .xlsx");
}

/// Octave and others write their own words at the start, but the same version mark.
bool is_mat5(std::string_view start) {
  constexpr std::size_t version_at = 124;
  const std::string_view mark = start.substr(std::min(start.size(), version_at), 4);
  return start.starts_with("MATLAB 5.0 MAT") || mark == "\0\1IM"sv || mark == "\1\0MI"sv;
}

/// PAR1 may also be the name of a column. An Arrow stream has no mark but that of any message.
bool is_parquet_or_arrow(const Bytes& bytes, std::string_view start) {
  const std::string_view mark = start.substr(0, 4);
  if (mark == "PAR1" || mark == "PARE")
    return start.substr(4, 1) == "\x15" || bytes.read(bytes.size() - 4, 4) == mark;
  return start.starts_with("ARROW1\0"sv) || mark == "\xFF\xFF\xFF\xFF";
}

void check_format_options(const FormatOptions& options) {
  if (const auto delimiter = options.delimiter) {
    if (*delimiter == options.quote.value_or('"') || *delimiter == '\n' || *delimiter == '\r' ||
        *delimiter == '\0' || (*delimiter & 0x80) != 0) {
      refuse("--delimiter must be an ASCII character other than the quote and the line ends");
    }
  }
  if (options.quote && (is_space(*options.quote) || (*options.quote & 0x80) != 0)) {
    refuse("--quote must be a visible ASCII character, or none");
  }
  if (options.decimal && *options.decimal != '.' && *options.decimal != ',') {
    refuse("--decimal must be point or comma");
  }
}

/// The names may leave out an array's labels.
void rename_columns(SourceInfo& info, std::vector<std::string> names) {
  const std::size_t given = names.size();
  const std::size_t width = info.columns.size();
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!is_utf8(name)) refuse("--names must be UTF-8");
    if (!seen.insert(trim(name)).second) refuse("--names has {} twice", cite(name));
  }
  if (!info.label_column.empty() && given + 1 == width) names.push_back(info.label_column);
  if (names.size() != width) {
    refuse("--names has {} for {}", count_text(static_cast<RowNumber>(given), "name"),
           count_text(static_cast<RowNumber>(width), "column"));
  }
  std::vector<SourceColumn> columns = name_columns(names);
  for (std::size_t k = 0; k < width; ++k) columns[k].declared = info.columns[k].declared;
  info.columns = std::move(columns);
  if (!info.label_column.empty()) info.label_column = info.columns.back().name;
}

/// The one file in a zip archive, leaving aside what macOS adds.
std::string only_member(const Archive& archive) {
  std::vector<std::string> files;
  for (const std::string& member : archive.members()) {
    if (!member.ends_with('/') && !member.starts_with("__MACOSX/")) files.push_back(member);
  }
  if (archive.has("content.xml") || archive.has("xl/workbook.bin")) {
    refuse("it is an .ods or .xlsb workbook; save it as .xlsx or CSV");
  }
  if (files.size() != 1) {
    refuse("it is a zip archive of {}; unpack it and name one",
           count_text(std::ssize(files), "file"));
  }
  return files.front();
}

std::unique_ptr<Source> open_by_content(Bytes bytes, const FormatOptions& options, ColumnPlan& plan,
                                        const Context& context) {
  // Packing may be two deep, as in a gzipped workbook; no deeper, as an archive can hold itself.
  const std::uint64_t file_size = bytes.size();
  for (int depth = 0; depth <= 2; ++depth) {
    const std::string start = bytes.read(0, 128);
    if (start.empty()) refuse("it is empty");
    refuse_known_foreign(start);
    if (start.starts_with("\x93NUMPY")) return open_npy(std::move(bytes));
    if (is_parquet_or_arrow(bytes, start)) return open_arrow(std::move(bytes), plan, context);
    if (is_mat5(start)) return open_mat5(bytes, options);
    if (start.starts_with("MATLAB 7.3 MAT")) return open_mat73(std::move(bytes), options);
    const bool is_gzip = start.starts_with("\x1F\x8B");
    const bool is_zip = start.starts_with("PK\3\4");
    // Packing twice gains nothing for real data, and would square the limit on growth.
    if ((is_gzip || is_zip) && bytes.size() > 8 * file_size) break;
    if (is_gzip) {
      bytes = gunzip(bytes, context);
    } else if (is_zip) {
      Archive archive(std::move(bytes), context);
      if (is_workbook(archive)) return open_workbook(archive, options, context);
      const auto is_npy = [](const std::string& member) { return member.ends_with(".npy"); };
      if (std::any_of(archive.members().begin(), archive.members().end(), is_npy))
        return open_npz(archive, options);
      bytes = archive.extract(only_member(archive));
    } else {
      Text text = decode(std::move(bytes), options.encoding, context);
      if (is_arff(text)) return open_arff(text, context);
      refuse_markup(text);
      Layout layout = find_layout(text, options, std::nullopt);
      return open_delimited(std::move(text), std::move(layout), context);
    }
  }
  refuse("it is an archive within an archive; unpack it first");
}

}  // namespace

std::unique_ptr<Source> open_source(Bytes bytes, const FormatOptions& options,
                                    const Context& context) {
  ColumnPlan plan;
  return open_source(std::move(bytes), options, plan, context);
}

std::unique_ptr<Source> open_source(Bytes bytes, const FormatOptions& options, ColumnPlan& plan,
                                    const Context& context) {
  check_format_options(options);
  std::unique_ptr<Source> source = open_by_content(std::move(bytes), options, plan, context);
  if (!options.names.empty()) rename_columns(source->info, options.names);
  return source;
}

}  // namespace lpexplain::io
