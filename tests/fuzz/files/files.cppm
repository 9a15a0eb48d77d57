/// The harness for files: bytes are read as a document, which is then put to use.
module;
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

export module cairn.fuzz.files;

import cairn;
import cairn.formats;

export namespace cairn::fuzz {

const Registry& file_registry();
std::vector<Plugin> searches_for(const World& world);

/// One of the ways to read and open a file.
WorldOptions options_for(std::size_t variant);

/// Opens, scans or checks it, as suits its kind, and returns false if it is too large for that. `variant`
/// chooses among the ways to do so.
bool use_document(const Document& document, std::size_t variant);

/// With the lengths and the checksum that its content calls for, so that a mutation is not refused at the
/// door.
std::string with_sound_frame(std::string_view baked);
/// The world, prepared under each search that suits it, so that there is a seed with every kind of table.
std::vector<std::string> bakes_of(const Document& document);

} // namespace cairn::fuzz
