// A target for each ending that a format reads, and one for each other ending among the samples, which is
// that of a file that some sample brings in.
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unistd.h>
#include <utility>
#include <vector>

#include "../target.hpp"

import cairn;
import cairn.formats;
import cairn.fuzz.files;

namespace cairn::fuzz {
namespace {

namespace fs = std::filesystem;

fs::path samples_folder() { return source_folder() / "tests/samples"; }

std::set<std::string> format_endings() {
  std::set<std::string> endings;
  for (const Plugin& plugin : file_registry().plugins()) {
    if (plugin.interface_name() != Format::interface_name) continue;
    const Result<Owned<Format>> format = file_registry().create<Format>(plugin.name, {});
    for (const std::string_view ending : (*format)->endings()) endings.emplace(ending);
  }
  return endings;
}

bool read_and_use(const SourceFile& file, std::string_view input) {
  const Result<Document> document = read_document(file_registry(), file, options_for(input.size()));
  if (document) return use_document(*document, input.size());
  const Error& error = document.error();
  require(error.status == Status::bad_file && !error.message.empty(), "a refusal gives its reason");
  require(printable(error.message) == error.message, "a message is safe to show");
  return true;
}

std::vector<fs::path> samples_with(const std::string& ending) {
  std::vector<fs::path> samples = files_under(samples_folder());
  std::erase_if(samples, [&](const fs::path& sample) { return sample.extension() != ending; });
  return samples;
}

std::vector<std::string> seeds_for(const std::string& ending) {
  std::vector<std::string> seeds;
  for (const fs::path& sample : samples_with(ending)) seeds.push_back(contents_of(sample));
  return seeds;
}

/// The input lies among the samples, so that it finds the files that they name.
Target format_target(const std::string& ending) {
  const std::vector<fs::path> samples = samples_with(ending);
  const fs::path path = (samples.empty() ? samples_folder() : samples[0].parent_path()) / ("input" + ending);
  return {ending.substr(1),
          [path](std::string_view input) { return read_and_use({path, std::string(input)}, input); },
          [ending] { return seeds_for(ending); }};
}

Target baked_target() {
  const auto run = [](std::string_view input) {
    if (const Result<BakedWorld> frame = BakedWorld::open(bytes_of(input)); !frame)
      require(frame.error().status == Status::bad_file, "a damaged frame is a bad file");
    return read_and_use({"input.cairn", with_sound_frame(input)}, input);
  };
  const auto seeds = [] {
    std::vector<std::string> all = seeds_for(".cairn");
    for (const fs::path& sample : files_under(samples_folder()))
      if (const Result<Document> document = read_document(file_registry(), sample))
        for (std::string& baked : bakes_of(*document)) all.push_back(std::move(baked));
    return all;
  };
  return {"cairn", run, seeds};
}

/// A copy of the samples, in which one can be overwritten.
class ScratchSamples {
public:
  ScratchSamples() {
    std::string name = (fs::temp_directory_path() / "cairn-fuzz-XXXXXX").string();
    require(mkdtemp(name.data()) != nullptr, "can make a temporary folder");
    folder_ = name;
    fs::copy(samples_folder(), folder_, fs::copy_options::recursive);
  }
  ~ScratchSamples() { fs::remove_all(folder_); }

  [[nodiscard]] fs::path copy_of(const fs::path& sample) const {
    return folder_ / sample.lexically_relative(samples_folder());
  }

private:
  fs::path folder_;
};

struct Neighbour {
  fs::path file;
  /// The sample whose reader opens it.
  fs::path owner;
};

/// The input's first byte chooses the neighbour that the rest stands in for.
Target neighbour_target(const std::string& ending, const std::vector<Neighbour>& neighbours) {
  const auto run = [neighbours](std::string_view input) {
    static const ScratchSamples scratch;
    if (input.empty()) return true;
    const Neighbour& neighbour = neighbours[static_cast<unsigned char>(input[0]) % neighbours.size()];
    write_file(scratch.copy_of(neighbour.file), input.substr(1));
    const bool quick = read_and_use(SourceFile(scratch.copy_of(neighbour.owner)), input);
    write_file(scratch.copy_of(neighbour.file), contents_of(neighbour.file));
    return quick;
  };
  const auto seeds = [neighbours] {
    std::vector<std::string> all;
    all.reserve(neighbours.size());
    for (const Neighbour& neighbour : neighbours)
      all.push_back(static_cast<char>(all.size()) + contents_of(neighbour.file));
    return all;
  };
  return {ending.substr(1), run, seeds};
}

} // namespace

std::vector<Target> list_targets() {
  const std::set<std::string> endings = format_endings();
  std::vector<Target> targets;
  targets.reserve(endings.size());
  for (const std::string& ending : endings)
    targets.push_back(ending == ".cairn" ? baked_target() : format_target(ending));

  std::map<std::string, std::vector<Neighbour>> neighbours;
  const std::vector<fs::path> samples = files_under(samples_folder());
  for (const fs::path& file : samples) {
    if (endings.contains(file.extension().string())) continue;
    for (const fs::path& owner : samples)
      if (endings.contains(owner.extension().string()) &&
          (owner.stem() == file.stem() ||
           contents_of(owner).find(file.filename().string()) != std::string::npos))
        neighbours[file.extension().string()].push_back({file, owner});
  }
  for (const auto& [ending, files] : neighbours) targets.push_back(neighbour_target(ending, files));
  return targets;
}

} // namespace cairn::fuzz
