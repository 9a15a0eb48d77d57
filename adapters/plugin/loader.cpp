#include <cairn/loadable.hpp>
#include <dlfcn.h>

import cairn.core;
import cairn.loader;
import cairn.registry;
import cairn.std;

namespace cairn {
namespace {

struct CloseLibrary {
  void operator()(void* library) const { dlclose(library); }
};

/// The system's reason, without the file's name in front.
std::string load_failure(const std::string& path) {
  const std::string reason = dlerror();
  return reason.starts_with(path + ": ") ? reason.substr(path.size() + 2) : reason;
}

std::string mismatch(const cairn_stamp& stamp) {
  const auto differs = [](const std::string& what, const char* theirs, std::string_view ours) {
    return ours == theirs ? std::string()
                          : "the plugin was built for " + what + " '" + theirs + "', and this program for '" +
                                std::string(ours) + "'; rebuild the plugin";
  };
  const std::string version = differs("interface version", stamp.interface_version, CAIRN_INTERFACE_VERSION);
  return version.empty() ? differs("the compiler", stamp.compiler, CAIRN_COMPILER) : version;
}

} // namespace

Result<> load_plugin(Registry& registry, const std::string& file) {
  const auto refuse = [&](Status status, const std::string& cause) {
    return Error{status, file + ": " + cause};
  };

  // Without a slash the system would look in its own folders.
  const std::string path = file.find('/') == std::string::npos ? "./" + file : file;
  std::unique_ptr<void, CloseLibrary> library(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL));
  if (!library) return refuse(Status::bad_file, "it cannot be loaded: " + load_failure(path));

  const auto* stamp = static_cast<const cairn_stamp*>(dlsym(library.get(), "cairn_loadable_stamp"));
  if (stamp != nullptr)
    if (const std::string cause = mismatch(*stamp); !cause.empty())
      return refuse(Status::unsuitable_plugin, cause);
  const auto add_plugins =
      reinterpret_cast<void (*)(Registry&, Result<>&)>(dlsym(library.get(), "cairn_loadable_register"));
  if (stamp == nullptr || add_plugins == nullptr)
    return refuse(Status::bad_file, "it is not a Cairn plugin; build it with cairn_add_plugin");

  Registry extended = registry;
  Result<> verdict;
  add_plugins(extended, verdict);
  if (!verdict) return refuse(verdict.error().status, verdict.error().message);
  registry = std::move(extended);
  // Copies of the registry point into the library, and may live on anywhere.
  [[maybe_unused]] const void* kept = library.release();
  return {};
}

} // namespace cairn
