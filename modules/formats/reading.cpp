module cairn.formats;

import cairn.core;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace {

std::vector<Owned<Format>> all_formats(const Registry& registry) {
  std::vector<Owned<Format>> formats;
  for (const Plugin& plugin : registry.plugins())
    if (plugin.interface_name() == Format::interface_name)
      if (Result<Owned<Format>> format = registry.create<Format>(plugin.name, {}))
        formats.push_back(std::move(*format));
  return formats;
}

} // namespace

Result<Owned<Format>> format_of(const Registry& registry, const SourceFile& file) try {
  std::vector<Owned<Format>> formats = all_formats(registry);
  for (Owned<Format>& format : formats)
    if (format->recognises(file)) return std::move(format);
  std::string known;
  for (Owned<Format>& format : formats)
    for (const std::string_view ending : format->endings()) {
      if (ending == file.ending()) return std::move(format);
      add_to_list(known, ending);
    }
  file.fail(0, formatted("no format has the ending {}; these do: {}", in_quotes(file.ending()), known));
} catch (const ReadError& error) {
  return Error{Status::bad_file, error.message};
}

std::vector<std::string> world_endings(const Registry& registry) {
  std::vector<std::string> endings;
  for (const Owned<Format>& format : all_formats(registry))
    if (format->holds_worlds())
      for (const std::string_view ending : format->endings()) endings.emplace_back(ending);
  return endings;
}

Result<Document> read_document(const Registry& registry, const std::filesystem::path& path,
                               const WorldOptions& options) try {
  const bool may_be_save = !path.has_extension() || lower_case(path.extension().string()) == ".json";
  std::error_code problem;
  const bool missing = may_be_save && !std::filesystem::exists(path, problem);
  const SourceFile file(missing ? latest_save(path).value_or(path) : path);
  if (file.path() != path)
    options.plugins.host.notice(printable(formatted("it does not exist, so its latest save {} is read; name "
                                                    "another to read that",
                                                    file.path().filename().string())));
  return read_document(registry, file, options);
} catch (const ReadError& error) {
  return Error{Status::bad_file, error.message};
}

Result<Document> read_document(const Registry& registry, const SourceFile& file,
                               const WorldOptions& options) try {
  const Result<Owned<Format>> format = format_of(registry, file);
  if (!format) return format.error();
  if (!options.refusal_without_layers.empty() && !(*format)->holds_layers())
    file.fail(0, options.refusal_without_layers);
  const SourceFile source = file.for_reader(options.plugins.host, options.max_world_memory);
  Document document = (*format)->read(source, options);
  if (auto* level = std::get_if<LevelData>(&document); level != nullptr && options.kind == WorldKind::mesh)
    document = scene_of_level(std::move(*level), options, file.path().filename().string());
  source.require_memory(memory_to_open(document, options), "its world");
  return document;
} catch (const ReadError& error) {
  return Error{Status::bad_file, error.message};
}

} // namespace cairn
