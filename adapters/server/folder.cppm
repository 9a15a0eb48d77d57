export module cairn.server:folder;

import cairn.registry;
import cairn.std.hosted;

export namespace cairn::server {

/// Enough to tell that a file has changed.
struct FolderFile {
  std::string name;
  std::uintmax_t bytes = 0;
  std::filesystem::file_time_type written;

  bool operator==(const FolderFile&) const = default;
};

/// Which file a name stands for. A name is only ever looked up among the folder's files, never made into a
/// path, so it cannot reach outside. One thread at a time may use it.
class Folder {
public:
  Folder(const std::filesystem::path& path, const Registry& registry, bool with_levels = false);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Lists the folder again if it has changed, or if that was last done a second ago.
  void refresh(bool regardless = false);

  /// The latest save of that name, or else the file with that name, without or with its ending.
  [[nodiscard]] const FolderFile* world(std::string_view name) const;
  [[nodiscard]] const FolderFile* file(std::string_view name) const;
  /// Each world's shortest name, with the names of its saves from the oldest on.
  [[nodiscard]] const std::map<std::string, std::vector<std::string>>& listing() const { return listing_; }

  static bool is_level(const std::filesystem::path& file);
  /// Whether a new world may be called so.
  static bool is_fit_name(std::string_view name);

private:
  void list_files();

  std::filesystem::path path_;
  std::set<std::string> world_endings_;
  std::filesystem::file_time_type written_;
  std::chrono::steady_clock::time_point next_listing_;
  std::map<std::string, FolderFile, std::less<>> files_;
  std::map<std::string, const FolderFile*, std::less<>> worlds_;
  std::map<std::string, std::vector<std::string>> listing_;
};

} // namespace cairn::server
