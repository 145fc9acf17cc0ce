#include "io/packing.hpp"

#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>

#include <cstdint>
#include <initializer_list>

namespace lpexplain::test {
namespace {

/// Little-endian, each of `width` bytes.
std::string little_endian(int width, std::initializer_list<std::size_t> numbers) {
  std::string bytes;
  for (const std::size_t number : numbers) {
    for (int k = 0; k < width; ++k) bytes += static_cast<char>(number >> (8 * k));
  }
  return bytes;
}

}  // namespace

std::string make_gzip(std::string_view content) {
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, content.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(content.data());
  stream.avail_in = static_cast<uInt>(content.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string make_zip(const Members& members) {
  std::string files;
  std::string directory;
  for (const auto& [name, content] : members) {
    // A gzip file is a header, the same deflate stream as a zip's, its checksum and its size.
    const std::string gzip = make_gzip(content);
    const std::string packed = gzip.substr(10, gzip.size() - 18);
    const std::string facts =
        little_endian(2, {20, 0, Z_DEFLATED, 0, 33}) + gzip.substr(gzip.size() - 8, 4) +
        little_endian(4, {packed.size(), content.size()}) + little_endian(2, {name.size(), 0});
    directory +=
        fmt::format("PK\1\2{}{}{}{}{}", little_endian(2, {20}), facts, little_endian(2, {0, 0, 0}),
                    little_endian(4, {0, files.size()}), name);
    files += fmt::format("PK\3\4{}{}{}", facts, name, packed);
  }
  return files + directory + "PK\5\6" + little_endian(2, {0, 0, members.size(), members.size()}) +
         little_endian(4, {directory.size(), files.size()}) + little_endian(2, {0});
}

std::string make_npy(std::string_view type, std::string_view shape, std::string_view data,
                     bool fortran_order) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n",
                                         type, fortran_order ? "True" : "False", shape);
  return fmt::format("\x93NUMPY{}{}{}", little_endian(2, {1, header.size()}), header, data);
}

std::string make_xlsx(const Members& sheets, std::string_view shared_strings,
                      std::string_view properties, std::string_view main) {
  Members members = {
      {"xl/sharedStrings.xml", fmt::format("<sst>{}</sst>", shared_strings)},
      {"xl/styles.xml",
       R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd hh:mm"/>)"
       R"(<numFmt numFmtId="165" formatCode="[Red]0.0 &quot;days&quot;"/>)"
       R"(<numFmt numFmtId="166" formatCode="[h]:mm"/><numFmt numFmtId="167" formatCode="mmmm"/>)"
       R"(<numFmt numFmtId="168" formatCode="[mm]:ss"/>)"
       R"(<numFmt numFmtId="169" formatCode="Standard"/></numFmts>)"
       R"(<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/>)"
       R"(<xf numFmtId="14"/><xf numFmtId="21"/><xf numFmtId="164"/><xf numFmtId="165"/>)"
       R"(<xf numFmtId="166"/><xf numFmtId="167"/><xf numFmtId="168"/><xf numFmtId="169"/>)"
       R"(</cellXfs></styleSheet>)"}};
  std::string list;
  std::string links =
      R"(<Relationship Id="a" Type="r/styles" Target="styles.xml"/>)"
      R"(<Relationship Id="b" Type="r/sharedStrings" Target="/xl/sharedStrings.xml"/>)";
  for (const auto& [name, rows] : sheets) {
    const std::size_t id = members.size();
    list += fmt::format(R"(<sheet name="{}" r:id="{}"/>)", name, id);
    links += fmt::format(R"(<Relationship Id="{0}" Type="r/worksheet" Target="{0}.xml"/>)", id);
    members.emplace_back(fmt::format("xl/{}.xml", id),
                         fmt::format("<worksheet><sheetData>{}</sheetData></worksheet>", rows));
  }
  members.emplace_back(fmt::format("xl/{}.xml", main),
                       fmt::format("<workbook>{}<sheets>{}</sheets></workbook>", properties, list));
  members.emplace_back(fmt::format("xl/_rels/{}.xml.rels", main),
                       fmt::format("<Relationships>{}</Relationships>", links));
  return make_zip(members);
}

}  // namespace lpexplain::test
