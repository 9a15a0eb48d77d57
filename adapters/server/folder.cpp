module cairn.server;

import cairn.core;
import cairn.formats;
import cairn.registry;
import cairn.std.hosted;

namespace cairn::server {

Folder::Folder(const std::filesystem::path& path, const Registry& registry, bool with_levels)
    : path_(std::filesystem::canonical(path)) {
  for (const std::string& ending : world_endings(registry)) world_endings_.insert(ending);
  if (with_levels) world_endings_.insert(".obj");
}

bool Folder::is_level(const std::filesystem::path& file) {
  return lower_case(file.extension().string()) == ".obj";
}

bool Folder::is_fit_name(std::string_view name) {
  constexpr std::size_t longest = 200;
  return !name.empty() && name.size() <= longest && !name.starts_with('.') &&
         name.find_first_of("/\\") == std::string_view::npos && printable(name) == name;
}

void Folder::refresh(bool regardless) {
  std::error_code problem;
  const std::filesystem::file_time_type written = std::filesystem::last_write_time(path_, problem);
  const auto now = std::chrono::steady_clock::now();
  if (!regardless && written == written_ && now < next_listing_) return;
  written_ = written;
  next_listing_ = now + std::chrono::seconds(1);
  list_files();

  worlds_.clear();
  listing_.clear();
  // In the order of their names, so the latest save comes last.
  for (const auto& [name, file] : files_) {
    const std::filesystem::path parts(name);
    if (!world_endings_.contains(lower_case(parts.extension().string()))) continue;
    const std::string stem = parts.stem().string();
    const bool has_stem = worlds_.emplace(stem, &file).second;
    worlds_.emplace(name, &file);
    if (const std::optional<std::string> saved = saved_world_name(parts)) {
      worlds_[*saved] = &file;
      listing_[*saved].push_back(stem);
    } else {
      listing_[has_stem ? stem : name];
    }
  }
}

void Folder::list_files() {
  std::map<std::string, FolderFile, std::less<>> files;
  std::error_code unreadable;
  for (std::filesystem::directory_iterator entry(path_, unreadable), end; entry != end;
       entry.increment(unreadable)) {
    std::error_code problem;
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.') || printable(name) != name || !entry->is_regular_file(problem)) continue;
    if (entry->is_symlink(problem) &&
        !std::filesystem::canonical(entry->path(), problem).string().starts_with((path_ / "").string()))
      continue;
    files[name] = {name, entry->file_size(problem), entry->last_write_time(problem)};
  }
  // Being out of file handles for a moment must not make every world vanish.
  if (!unreadable || unreadable == std::errc::no_such_file_or_directory) files_ = std::move(files);
}

const FolderFile* Folder::world(std::string_view name) const {
  const auto found = worlds_.find(name);
  return found != worlds_.end() ? found->second : nullptr;
}

const FolderFile* Folder::file(std::string_view name) const {
  const auto found = files_.find(name);
  return found != files_.end() ? &found->second : nullptr;
}

} // namespace cairn::server
