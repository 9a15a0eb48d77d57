export module cairn.formats:saving;

import cairn.core;
import cairn.std.hosted;

export namespace cairn {

/// The file is afterwards whole and on disk, or else as it was, whenever the program is stopped.
Result<> save_atomically(const std::filesystem::path& path, Bytes bytes);

/// Saves as `save_atomically` does, but to a new file: for `town.json`, `town_YYYYMMDDHHMMSS.json`. The time
/// is UTC, or a second after the latest save's if that is later. Returns the file.
Result<std::filesystem::path> save_with_timestamp(const std::filesystem::path& path, Bytes bytes);

/// The latest of those saves that ends in `.json` or `.cairn`; nothing if there is none.
std::optional<std::filesystem::path> latest_save(const std::filesystem::path& path);

/// The world that a file is a save of: `town` for `town_20260101120000.json`.
std::optional<std::string> saved_world_name(const std::filesystem::path& file);

inline Bytes bytes_of(std::string_view text) {
  return {reinterpret_cast<const Bytes::value_type*>(text.data()), text.size()};
}

} // namespace cairn
