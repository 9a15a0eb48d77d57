module;
#include <expat.h>

module cairn.tiled;

import cairn.formats;
import cairn.std.hosted;

namespace cairn::tiled {
namespace {

/// UTF-16 is UTF-8 by now, whatever the declaration says.
const char* encoding_of(std::string_view text) {
  return lower_case(text.substr(0, text.find('>'))).find("iso-8859-1") != std::string::npos ? "ISO-8859-1"
                                                                                            : "UTF-8";
}

class XmlReader {
public:
  /// XML allows nothing before its declaration, but people leave blank lines there.
  XmlReader(const SourceFile& file, std::string_view text)
      : text_(text.substr(text.find('<'))),
        lines_before_(static_cast<std::size_t>(std::ranges::count(text.substr(0, text.find('<')), '\n'))),
        parser_(XML_ParserCreate(encoding_of(text_)), XML_ParserFree), document_{&file}, open_{&document_} {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), guarded<&XmlReader::begin>, guarded<&XmlReader::end>);
    XML_SetCharacterDataHandler(parser_.get(), guarded<&XmlReader::add_text>);
    XML_SetDoctypeDeclHandler(parser_.get(), guarded<&XmlReader::check_doctype>, nullptr);
  }

  Element read() {
    constexpr std::size_t most_at_once = std::size_t{1} << 28U;
    for (std::string_view rest = text_; !rest.empty();) {
      const std::string_view part = rest.substr(0, most_at_once);
      rest.remove_prefix(part.size());
      if (XML_Parse(parser_.get(), part.data(), static_cast<int>(part.size()), rest.empty() ? 1 : 0) ==
          XML_STATUS_OK)
        continue;
      if (failure_) std::rethrow_exception(failure_);
      if (const auto at = static_cast<std::size_t>(XML_GetCurrentByteIndex(parser_.get()));
          at < text_.size() && static_cast<unsigned char>(text_[at]) >= 0x80)
        fail("a letter is out of place, or the file is not saved as UTF-8");
      fail(formatted("the XML is broken: {}", XML_ErrorString(XML_GetErrorCode(parser_.get()))));
    }
    return std::move(document_.children.front());
  }

private:
  /// An exception must not pass through the parser, which is C.
  template <auto handler, class... Arguments>
  static void guarded(void* self, Arguments... arguments) {
    XmlReader& reader = *static_cast<XmlReader*>(self);
    try {
      if (!reader.failure_) (reader.*handler)(arguments...);
    } catch (...) {
      reader.failure_ = std::current_exception();
      XML_StopParser(reader.parser_.get(), XML_FALSE);
    }
  }

  void begin(const char* name, const char** attributes) {
    if (open_.size() > max_file_nesting) fail(formatted("it is nested more than {} deep", max_file_nesting));
    Element& element = open_.back()->add(lower_case(name), line());
    for (; *attributes != nullptr; attributes += 2)
      element.attributes.emplace_back(lower_case(attributes[0]), attributes[1]);
    open_.push_back(&element);
  }

  void end(const char* /*name*/) { open_.pop_back(); }
  void add_text(const char* text, int size) {
    open_.back()->text.append(text, static_cast<std::size_t>(size));
  }

  /// Entities and default attributes would let a few bytes stand for gigabytes.
  void check_doctype(const char* /*name*/, const char* /*system*/, const char* /*id*/, int has_declarations) {
    if (has_declarations != 0) fail("its DOCTYPE has declarations of its own, which Tiled never writes");
  }

  [[nodiscard]] std::size_t line() const { return lines_before_ + XML_GetCurrentLineNumber(parser_.get()); }
  [[noreturn]] void fail(std::string_view cause) const { document_.file->fail(line(), cause); }

  std::string_view text_;
  std::size_t lines_before_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  Element document_;
  std::vector<Element*> open_;
  std::exception_ptr failure_;
};

} // namespace

Element read_xml_tree(const SourceFile& file, std::string_view text) { return XmlReader(file, text).read(); }

} // namespace cairn::tiled
