module;
#include <filesystem>

export module cairn.formats:saving;

import cairn.core;

export namespace cairn {

/// The file is afterwards whole and on disk, or else as it was, whenever the program is stopped.
Result<> save_atomically(const std::filesystem::path& path, Bytes bytes);

} // namespace cairn
