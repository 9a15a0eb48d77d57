module;
#include <cerrno>
#include <cstdio>
#include <ctime>
#include <fcntl.h>
#include <unistd.h>

module cairn.formats;

import cairn.core;
import cairn.std.hosted;

namespace cairn {
namespace {

bool write_all(int file, Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    bytes = bytes.subspan(written < 0 ? 0 : static_cast<std::size_t>(written));
  }
  return fsync(file) == 0;
}

constexpr std::size_t timestamp_digits = 14;

Error cannot_write(const std::filesystem::path& path, const std::string& cause) {
  return {Status::bad_file, formatted("{}: cannot be written: {}", path.string(), cause)};
}

/// Writes a hidden file in the folder, and has `install` give it its name. That returns 0, or sets `errno`.
template <class Install>
std::error_code save_by_draft(const std::filesystem::path& folder, Bytes bytes, Install install) {
  std::filesystem::path draft;
  int file = -1;
  for (int attempt = 0; file < 0; ++attempt) {
    draft = folder / formatted(".cairn-{}-{}.tmp", getpid(), attempt);
    file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 && errno != EEXIST) return {errno, std::generic_category()};
  }
  const bool saved = write_all(file, bytes) && install(draft) == 0;
  const std::error_code cause(saved ? 0 : errno, std::generic_category());
  close(file);
  if (!saved) unlink(draft.c_str());
  if (const int listing = saved ? open(folder.c_str(), O_RDONLY | O_CLOEXEC) : -1; listing >= 0) {
    fsync(listing);
    close(listing);
  }
  return cause;
}

/// As `rename`, but it fails with `EEXIST` rather than replace a file.
int rename_to_new(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (link(from.c_str(), to.c_str()) == 0) {
    unlink(from.c_str());
    return 0;
  }
  // Some file systems have no hard links.
  if (errno == EEXIST || access(to.c_str(), F_OK) != 0)
    return errno == EEXIST ? -1 : rename(from.c_str(), to.c_str());
  errno = EEXIST;
  return -1;
}

std::filesystem::path folder_of(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

std::string timestamp_of(std::time_t time) {
  std::tm parts{};
  gmtime_r(&time, &parts);
  return formatted("{:04}{:02}{:02}{:02}{:02}{:02}", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,
                   parts.tm_hour, parts.tm_min, parts.tm_sec);
}

/// Nothing unless the digits are a real time, with room for later ones.
std::optional<std::time_t> time_in_name(const std::filesystem::path& file) {
  const std::string stem = file.stem().string();
  if (stem.size() < timestamp_digits + 2 || stem[stem.size() - timestamp_digits - 1] != '_')
    return std::nullopt;
  const std::string digits = stem.substr(stem.size() - timestamp_digits);
  if (digits.find_first_not_of("0123456789") != std::string::npos || digits >= "9") return std::nullopt;
  const auto field = [&](std::size_t at, std::size_t size) { return std::stoi(digits.substr(at, size)); };
  std::tm parts{};
  parts.tm_year = field(0, 4) - 1900;
  parts.tm_mon = field(4, 2) - 1;
  parts.tm_mday = field(6, 2);
  parts.tm_hour = field(8, 2);
  parts.tm_min = field(10, 2);
  parts.tm_sec = field(12, 2);
  const std::time_t time = timegm(&parts);
  return timestamp_of(time) == digits ? std::optional(time) : std::nullopt;
}

} // namespace

Result<> save_atomically(const std::filesystem::path& path, Bytes bytes) {
  std::error_code problem;
  // A link is followed, and a device or folder is never replaced.
  const std::filesystem::path target =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, problem), problem);
  if (problem) return cannot_write(path, problem.message());
  if (std::filesystem::exists(target, problem) && !std::filesystem::is_regular_file(target, problem))
    return cannot_write(path, "it is not a regular file");
  problem = save_by_draft(target.parent_path(), bytes, [&](const std::filesystem::path& draft) {
    return rename(draft.c_str(), target.c_str());
  });
  return problem ? cannot_write(path, problem.message()) : Result<>();
}

Result<std::filesystem::path> save_with_timestamp(const std::filesystem::path& path, Bytes bytes) {
  std::time_t time = std::time(nullptr);
  if (const std::optional<std::filesystem::path> latest = latest_save(path))
    time = std::max(time, *time_in_name(*latest) + 1);
  std::filesystem::path target = path;
  const std::error_code problem =
      save_by_draft(folder_of(path), bytes, [&](const std::filesystem::path& draft) {
        for (;; ++time) {
          target.replace_filename(path.stem().string() + '_' + timestamp_of(time) +
                                  path.extension().string());
          if (const int outcome = rename_to_new(draft, target); outcome == 0 || errno != EEXIST)
            return outcome;
        }
      });
  if (problem) return cannot_write(path, problem.message());
  return target;
}

std::optional<std::filesystem::path> latest_save(const std::filesystem::path& path) {
  std::optional<std::filesystem::path> latest;
  std::error_code problem;
  for (std::filesystem::directory_iterator entry(folder_of(path), problem), end; entry != end;
       entry.increment(problem))
    if (saved_world_name(entry->path()) == path.stem().string() && (!latest || entry->path() > *latest))
      latest = entry->path();
  return latest;
}

std::optional<std::string> saved_world_name(const std::filesystem::path& file) {
  const std::string ending = lower_case(file.extension().string());
  if ((ending != ".json" && ending != ".cairn") || !time_in_name(file)) return std::nullopt;
  const std::string stem = file.stem().string();
  return stem.substr(0, stem.size() - timestamp_digits - 1);
}

} // namespace cairn
