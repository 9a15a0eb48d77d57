/// From a file to a document, by the format plugin that fits it.
export module cairn.formats:reading;

import cairn.core;
import cairn.registry;
import cairn.std.hosted;
import :documents;
import :format;
import :text;
import :world_options;

export extern "C++" {
  namespace cairn {

  /// Returns the registry with the built-in file formats added.
  Registry with_builtin_formats(Registry registry);

  } // namespace cairn
}

export namespace cairn {

/// The one that recognises the file, or else the one with its ending, in any case.
Result<Owned<Format>> format_of(const Registry& registry, const SourceFile& file);

/// The endings of the files that hold worlds, with their dots.
std::vector<std::string> world_endings(const Registry& registry);

/// A tile map becomes the document that the options ask for. A file that does not exist stands for its
/// `latest_save`. A world that would take more memory than the options allow is refused.
Result<Document> read_document(const Registry& registry, const std::filesystem::path& path,
                               const WorldOptions& options = {});
Result<Document> read_document(const Registry& registry, const SourceFile& file,
                               const WorldOptions& options = {});

} // namespace cairn
