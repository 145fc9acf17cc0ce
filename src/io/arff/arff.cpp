// Weka's format. It is rewritten as CSV line for line, so that messages name the right lines.

#include <algorithm>
#include <array>
#include <charconv>
#include <ctime>

#include "base/ascii.hpp"
#include "base/progress.hpp"
#include "io/bytes/lines.hpp"
#include "io/formats.hpp"
#include "io/source/limits.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

/// Takes the words of one line off its front.
class ArffLine {
 public:
  ArffLine(std::string_view text, RowNumber number) : rest_(trim(text)), number_(number) {}

  /// Only a comment is left, if anything.
  [[nodiscard]] bool done() const { return rest_.empty() || rest_.front() == '%'; }

  bool take(char symbol) {
    if (!rest_.starts_with(symbol)) return false;
    rest_ = trim(rest_.substr(1));
    return true;
  }

  /// A word, or nothing for a bare question mark.
  std::string value() {
    const bool bare = rest_.starts_with('?');
    std::string found = word();
    return bare && found == "?" ? std::string() : found;
  }

  /// A bare or quoted word.
  std::string word() {
    std::string word;
    std::size_t at = 0;
    if (rest_.starts_with('\'') || rest_.starts_with('"')) {
      for (at = 1; at < rest_.size() && rest_[at] != rest_.front(); ++at) {
        const bool escaped = rest_[at] == '\\' && ++at < rest_.size();
        if (at == rest_.size()) break;
        const bool blank = escaped && (rest_[at] == 'n' || rest_[at] == 'r' || rest_[at] == 't');
        word += blank ? ' ' : rest_[at];
      }
      if (at++ == rest_.size()) fail("a quotation mark is not closed");
    } else {
      at = std::min(rest_.find_first_of(" \t,{}%"), rest_.size());
      word = rest_.substr(0, at);
    }
    rest_ = trim(rest_.substr(at));
    return word;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    refuse("line {} is not valid ARFF: {}", number_, cause);
  }

 private:
  std::string_view rest_;
  RowNumber number_;
};

struct Attribute {
  std::string name;
  Declaration declared;
  std::string omitted = "0";  ///< What a sparse row means by leaving it out.
  std::string date_format;    ///< For strptime.
};

/// Java's pattern for a date, such as yy-MM-dd, as strptime's. Empty if it has no such form.
std::string strptime_format(std::string_view pattern) {
  using Field = std::pair<std::string_view, std::string_view>;
  constexpr auto fields = std::to_array<Field>({{"yyy", "%Y"},
                                                {"yy", "%y"},
                                                {"y", "%Y"},
                                                {"MMM", "%b"},
                                                {"M", "%m"},
                                                {"d", "%d"},
                                                {"D", "%j"},
                                                {"H", "%H"},
                                                {"h", "%I"},
                                                {"m", "%M"},
                                                {"s", "%S"},
                                                {"a", "%p"},
                                                {"E", "%a"}});
  std::string format;
  for (bool quoted = false; !pattern.empty();) {
    const char c = pattern.front();
    std::size_t length = 1;
    if (c == '\'') {
      quoted = !quoted;
    } else if (quoted || !is_letter(c)) {
      format.append(c == '%' ? 2 : 1, c);
    } else if (c == 'S' || c == 'z' || c == 'Z' || c == 'X') {
      break;  // A fraction or a zone follows as it is written.
    } else {
      const auto* const field = std::ranges::find_if(
          fields, [&](const auto& known) { return pattern.starts_with(known.first); });
      if (field == fields.end()) return {};
      format += field->second;
      length = std::min(pattern.find_first_not_of(c), pattern.size());
    }
    pattern.remove_prefix(length);
  }
  if (format.ends_with('.')) format.pop_back();
  return format;
}

/// As ISO 8601 has it, or unchanged if it is not in the declared format.
std::string spell_declared_date(const std::string& cell, const std::string& format) {
  std::tm parts{.tm_mday = 1};
  const char* const rest = ::strptime(cell.c_str(), format.c_str(), &parts);
  if (rest == nullptr) return cell;
  const std::string time =
      fmt::format("{:02}:{:02}:{:02}{}", parts.tm_hour, parts.tm_min, parts.tm_sec, rest);
  if (to_lower(format).find("%y") == std::string::npos)
    return format.find("%d") == std::string::npos ? time : cell;
  const std::string date =
      fmt::format("{:04}-{:02}-{:02}", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
  return time == "00:00:00" ? date : date + ' ' + time;
}

Attribute read_attribute(ArffLine& line) {
  Attribute attribute{line.word()};
  if (line.take('{')) return {attribute.name, {true, ColumnType::category}, line.word()};
  const std::string type = to_lower(line.word());
  if (type == "string") return {attribute.name, {.words = true}, ""};
  if (type != "numeric" && type != "real" && type != "integer" && type != "date") {
    line.fail(fmt::format("the type {} cannot be read", cite(type)));
  }
  if (type == "date" && !line.done()) attribute.date_format = strptime_format(line.word());
  return attribute;
}

/// The rest of a row such as {0 1.5, 3 'yes'}.
std::vector<std::string> read_sparse_row(ArffLine& line, const std::vector<Attribute>& attributes) {
  std::vector<std::string> cells;
  cells.reserve(attributes.size());
  for (const Attribute& attribute : attributes) cells.push_back(attribute.omitted);
  while (!line.take('}')) {
    const std::string index = line.word();
    std::size_t column = cells.size();
    std::from_chars(index.data(), index.data() + index.size(), column);
    if (column >= cells.size()) line.fail("a sparse row names no attribute, or is cut off");
    cells[column] = line.value();
    line.take(',');
  }
  return cells;
}

std::vector<std::string> read_dense_row(ArffLine& line, std::size_t width) {
  std::vector<std::string> cells;
  cells.reserve(width);
  while (!line.done() && cells.size() <= width && !line.take('{')) {  // {2} is the row's weight.
    cells.push_back(line.value());
    line.take(',');
  }
  if (cells.size() != width) {
    line.fail(fmt::format("it has too {} values for {} attributes",
                          cells.size() < width ? "few" : "many", width));
  }
  return cells;
}

class ArffConverter {
 public:
  /// The line of CSV that stands for `line`.
  std::string convert(ArffLine line) {
    std::string csv;
    if (line.done()) return csv;
    if (in_data_) {
      const std::vector<std::string> cells = line.take('{')
                                                 ? read_sparse_row(line, attributes_)
                                                 : read_dense_row(line, attributes_.size());
      for (std::size_t k = 0; k < cells.size(); ++k) {
        const std::string& format = attributes_[k].date_format;
        append_cell(csv, format.empty() ? cells[k] : spell_declared_date(cells[k], format));
        csv += ',';
      }
      if (csv.size() > 1) csv.pop_back();  // A lone empty cell would be a blank line.
      return csv;
    }
    const std::string keyword = to_lower(line.word());
    if (keyword == "@attribute") {
      attributes_.push_back(read_attribute(line));
      check_columns(attributes_.size());
    } else if (keyword == "@data" && !attributes_.empty()) {
      in_data_ = true;
    } else if (keyword != "@relation") {
      line.fail("@attribute was expected, or @data after it");
    }
    return csv;
  }

  [[nodiscard]] const std::vector<Attribute>& attributes() const { return attributes_; }

 private:
  std::vector<Attribute> attributes_;
  bool in_data_ = false;
};

}  // namespace

bool is_arff(const Text& text) {
  constexpr std::string_view keyword = "@relation";
  constexpr std::size_t longest_preamble = std::size_t{1} << 20;
  const std::string first = text.bytes.read(text.start, 64);
  if (trim(first).find_first_not_of("%@") == 0) return false;
  const std::string head = text.bytes.read(text.start, longest_preamble);
  std::string_view rest = trim(head);
  while (rest.starts_with('%'))
    rest = trim(rest.substr(std::min(rest.find_first_of("\r\n"), rest.size())));
  return same_letters(rest.substr(0, keyword.size()), keyword);
}

std::unique_ptr<Source> open_arff(const Text& text, const Context& context) {
  Bytes csv;
  ArffConverter converter;
  for_each_line(text.bytes, text.start, [&](std::string_view line, RowNumber number) {
    if (number % 1024 == 0) check_stop(context);
    csv.append(converter.convert({line, number}) + '\n');
    check_unpacked(text.bytes.size(), csv.size());
    return true;
  });
  if (converter.attributes().empty()) refuse("it is cut off: it declares no attribute");

  Layout layout{.end = csv.size(), .trust_quotes = true, .notes = text.notes};
  for (const Attribute& attribute : converter.attributes()) layout.names.push_back(attribute.name);
  std::unique_ptr<Source> source = open_delimited({std::move(csv)}, std::move(layout), context);
  for (std::size_t k = 0; k < converter.attributes().size(); ++k) {
    source->info.columns[k].declared = converter.attributes()[k].declared;
    source->info.columns[k].declared.exact = true;
  }
  return source;
}

}  // namespace lpexplain::io
