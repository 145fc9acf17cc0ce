#include "io/xlsx/workbook.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <charconv>
#include <filesystem>
#include <map>
#include <utility>

#include "base/ascii.hpp"
#include "io/formats.hpp"
#include "io/source/limits.hpp"
#include "io/xlsx/xml.hpp"

namespace lpexplain::io {
namespace {

/// The formats that ECMA-376 numbers in advance.
Display built_in_display(std::size_t id) {
  if ((id >= 18 && id <= 21) || (id >= 32 && id <= 35) || (id >= 45 && id <= 47))
    return Display::time;
  const bool date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return date ? Display::date : Display::number;
}

/// From a format such as `dd/mm/yyyy`, `[h]:mm` or `0.0 "days"`.
Display custom_display(std::string_view code) {
  std::string letters;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (c == '"' || c == '[') {
      const std::size_t close = std::min(code.find(c == '"' ? c : ']', at + 1), code.size());
      const std::string inside = to_lower(code.substr(at + 1, close - at - 1));
      if (c == '[' && !inside.empty() && inside.find_first_not_of("hms") == std::string::npos)
        return Display::time;
      at = close;
    } else if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else {
      letters += to_lower(c);
    }
  }
  const auto has = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
  // Its letters are a unit, or a word for "General" such as "Standard": no date has an n or an r.
  if (has("0#?nr") && !has(":/-")) return Display::number;
  if (has("hs") && !has("y")) return Display::time;  // With or without a count of days.
  return has("dmy") ? Display::date : Display::number;
}

std::vector<Display> read_styles(Archive& archive, const std::string& member) {
  std::map<std::size_t, Display> custom;
  std::vector<Display> styles;
  bool of_cells = false;
  const auto open = [&](const XmlTag& tag) {
    const std::size_t id = parse_index(tag["numFmtId"], 0);
    if (tag.name() == "numFmt") custom[id] = custom_display(tag["formatCode"]);
    if (tag.name() == "cellXfs") of_cells = true;
    if (tag.name() == "xf" && of_cells)
      styles.push_back(custom.contains(id) ? custom[id] : built_in_display(id));
  };
  const auto close = [&](std::string_view name, std::string_view) {
    of_cells &= name != "cellXfs";
  };
  parse_xml(archive, member, {open, close});
  return styles;
}

std::vector<std::string> read_strings(Archive& archive, const std::string& member) {
  std::vector<std::string> strings;
  RichText rich;
  const auto open = [&](const XmlTag& tag) { rich.open(tag.name()); };
  const auto close = [&](std::string_view name, std::string_view text) {
    rich.close(name, text);
    if (name != "si") return;
    strings.push_back(rich.take());
    check_unpacked(archive.size(), strings.size() * sizeof(std::string));
  };
  parse_xml(archive, member, {open, close});
  return strings;
}

/// The member that lists the sheets, under whatever name. Empty if there is none.
std::string main_member(const Archive& archive) {
  if (archive.has("xl/workbook.xml")) return "xl/workbook.xml";
  // It is the one part at that level which has relationships.
  constexpr std::string_view folder = "xl/_rels/", suffix = ".xml.rels";
  for (const std::string& member : archive.members()) {
    if (member.starts_with(folder) && member.ends_with(suffix))
      return "xl/" + std::filesystem::path(member).stem().string();
  }
  return {};
}

}  // namespace

bool is_workbook(const Archive& archive) { return !main_member(archive).empty(); }

Workbook read_workbook(Archive& archive) {
  // Each part's member in the archive, by its id and by its type.
  std::map<std::string, std::string, std::less<>> worksheets;
  std::map<std::string, std::string, std::less<>> parts;
  const auto relate = [&](const XmlTag& tag) {
    const std::string target(tag["Target"]);
    const std::string member = target.starts_with('/') ? target.substr(1) : "xl/" + target;
    const std::string_view type = tag["Type"].substr(tag["Type"].rfind('/') + 1);
    if (type == "worksheet") worksheets.emplace(tag["Id"], member);
    if (archive.has(member)) parts.emplace(type, member);
  };
  const std::filesystem::path main = main_member(archive);
  parse_xml(archive, fmt::format("xl/_rels/{}.rels", main.filename().string()), {relate});

  Workbook book;
  const auto list = [&](const XmlTag& tag) {
    if (tag.name() == "workbookPr")
      book.counts_from_1904 |= tag["date1904"] == "1" || tag["date1904"] == "true";
    const auto sheet = worksheets.find(tag["id"]);
    if (tag.name() != "sheet" || sheet == worksheets.end()) return;
    book.sheets.push_back(
        {std::string(tag["name"]), sheet->second, tag["state"].ends_with("idden")});
    worksheets.erase(sheet);
  };
  parse_xml(archive, main, {list});
  if (parts.contains("styles")) book.styles = read_styles(archive, parts["styles"]);
  if (parts.contains("sharedStrings")) book.strings = read_strings(archive, parts["sharedStrings"]);
  return book;
}

std::size_t parse_index(std::string_view text, std::size_t otherwise) {
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

std::string unescape_characters(std::string text) {
  constexpr std::size_t length = 7;
  for (std::size_t at = 0; (at = text.find("_x", at)) != std::string::npos; ++at) {
    if (text.size() - at < length || text[at + length - 1] != '_') continue;
    std::uint32_t code = 0;
    const char* const end = &text[at + length - 1];
    const bool is_hex = std::from_chars(end - 4, end, code, 16).ptr == end;
    if (!is_hex || (code >= 0xD800 && code <= 0xDFFF)) continue;
    std::string character;
    utf8::append(code == 0 ? ' ' : code, std::back_inserter(character));
    text.replace(at, length, character);
  }
  return text;
}

void RichText::open(std::string_view tag) { phonetic_ |= tag == "rPh"; }

void RichText::close(std::string_view tag, std::string_view text) {
  if (tag == "t" && !phonetic_) text_ += text;
  phonetic_ &= tag != "rPh";
}

std::string RichText::take() { return unescape_characters(std::exchange(text_, {})); }

}  // namespace lpexplain::io
