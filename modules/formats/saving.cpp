module;
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <format>
#include <string>
#include <system_error>
#include <unistd.h>

module cairn.formats;

import cairn.core;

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

} // namespace

Result<> save_atomically(const std::filesystem::path& path, Bytes bytes) {
  const auto failure = [&](const std::string& cause) {
    return Error{Status::bad_file, std::format("{}: cannot be written: {}", path.string(), cause)};
  };
  std::error_code problem;
  // A link is followed, and a device or folder is never replaced.
  const std::filesystem::path target =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, problem), problem);
  if (problem) return failure(problem.message());
  if (std::filesystem::exists(target, problem) && !std::filesystem::is_regular_file(target, problem))
    return failure("it is not a regular file");

  std::filesystem::path draft;
  int file = -1;
  for (int attempt = 0; file < 0; ++attempt) {
    draft = target.parent_path() / std::format(".cairn-{}-{}.tmp", getpid(), attempt);
    file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 && errno != EEXIST) return failure(std::generic_category().message(errno));
  }
  const bool saved = write_all(file, bytes) && rename(draft.c_str(), target.c_str()) == 0;
  const int cause = errno;
  close(file);
  if (!saved) {
    unlink(draft.c_str());
    return failure(std::generic_category().message(cause));
  }
  if (const int folder = open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
    fsync(folder);
    close(folder);
  }
  return {};
}

} // namespace cairn
