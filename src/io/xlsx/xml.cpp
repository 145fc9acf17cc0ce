#include "io/xlsx/xml.hpp"

#include <expat.h>

#include <exception>
#include <memory>
#include <new>

#include "io/source/limits.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

struct XmlState {
  const XmlHandlers& handlers;
  XML_Parser parser;
  std::string text;
  std::size_t depth = 0;
  std::exception_ptr error;
};

/// Runs `step` for expat, through whose C frames no exception may pass.
template <class Step>
void guard_xml(void* data, Step step) {
  XmlState& state = *static_cast<XmlState*>(data);
  if (state.error) return;
  try {
    step(state);
  } catch (...) {
    state.error = std::current_exception();
    XML_StopParser(state.parser, XML_FALSE);
  }
}

[[noreturn]] void refuse_xml() { refuse("the workbook is cut off or corrupt"); }

void on_xml_open(void* data, const char* name, const char** attributes) {
  guard_xml(data, [&](XmlState& state) {
    constexpr std::size_t deepest = 256;
    if (++state.depth > deepest) refuse_xml();
    state.text.clear();
    if (state.handlers.open) state.handlers.open({local_name(name), attributes});
  });
}

void on_xml_close(void* data, const char* name) {
  guard_xml(data, [&](XmlState& state) {
    --state.depth;
    if (state.handlers.close) state.handlers.close(local_name(name), state.text);
    state.text.clear();
  });
}

void on_xml_text(void* data, const char* text, int length) {
  guard_xml(data, [&](XmlState& state) {
    state.text.append(text, static_cast<std::size_t>(length));
    if (state.text.size() > max_row_bytes)
      refuse("a cell is longer than the limit of {} MiB", max_row_bytes >> 20);
  });
}

/// Workbooks have no document types, and so no entities that could expand.
void on_xml_doctype(void* data, const char*, const char*, const char*, int) {
  guard_xml(data, [](XmlState&) { refuse_xml(); });
}

}  // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char** pair = attributes_; *pair != nullptr; pair += 2) {
    if (local_name(pair[0]) == attribute) return pair[1];
  }
  return {};
}

void parse_xml(Archive& archive, const std::string& member, const XmlHandlers& handlers) {
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                       XML_ParserFree);
  if (!parser) throw std::bad_alloc();
  XmlState state{handlers, parser.get()};
  XML_SetUserData(parser.get(), &state);
  XML_SetElementHandler(parser.get(), on_xml_open, on_xml_close);
  XML_SetCharacterDataHandler(parser.get(), on_xml_text);
  XML_SetStartDoctypeDeclHandler(parser.get(), on_xml_doctype);
  const auto feed = [&](std::string_view piece) {
    const XML_Status status = XML_Parse(parser.get(), piece.data(), static_cast<int>(piece.size()),
                                        piece.empty() ? 1 : 0);
    if (state.error) std::rethrow_exception(state.error);
    if (status != XML_STATUS_OK) refuse_xml();
    return true;
  };
  archive.stream(member, feed);
  feed("");
}

}  // namespace lpexplain::io
