// The C interface's way to the file readers. They throw, so this file is no part of the engine.
#include "../src/handles.hpp"

import cairn.formats;
import cairn.formats.opening;
import cairn.std.hosted;

using namespace cairn;
using namespace cairn::c;

namespace {

OpenOptions open_options_from_c(std::span<const cairn_option> given) {
  OpenOptions options;
  for (const cairn_option& option : given)
    options.set(from_c(option.name), option.word != nullptr ? option.word : formatted("{}", option.number));
  return options;
}

/// `source()` gives what `read_document` takes.
template <class Source>
cairn_status open_source(cairn_context& context, const char* name, std::span<const cairn_option> given,
                         cairn_world*& world, Source source) try {
  OpenOptions options;
  try {
    options = open_options_from_c(given);
  } catch (const ReadError& error) {
    return context.refuse(printable(error.message));
  }
  FileLog log(name, context.host.log);
  const Result<Document> document =
      read_document(with_builtin_formats(context.registry), source(), options_for_reading(options, log));
  if (!document) throw ReadError{document.error().message};
  OpenedWorld opened = open_world(context.registry, name, *document, options, context.host);
  world = new_handle<cairn_world>(context, nullptr, std::move(opened));
  return CAIRN_SUCCESS;
} catch (const ReadError& error) {
  return context.fail({Status::bad_file, printable(error.message)});
} catch (const std::bad_alloc&) {
  return context.fail({Status::bad_file, "there is not enough memory"});
} catch (const std::exception& error) {
  return context.fail({Status::bad_file, printable(error.what())});
}

std::string bytes_of(const cairn_file& file) {
  return file.size > 0 ? std::string(static_cast<const char*>(file.bytes), file.size) : std::string();
}

SourceFile file_among(std::span<const cairn_file> files) {
  const auto others = std::make_shared<SentFiles>();
  const SourceFile first = SourceFile::received(files[0].name, bytes_of(files[0]), max_file_node_id, others);
  for (const cairn_file& file : files.subspan(1))
    if (!others->emplace(first.path_beside(file.name).string(), bytes_of(file)).second)
      throw ReadError{"two files are called " + in_quotes(file.name)};
  return first;
}

} // namespace

cairn_status cairn_open(cairn_context* context, const char* path, const cairn_option* options,
                        size_t option_count, cairn_world** world) {
  if (world != nullptr) *world = nullptr;
  if (context == nullptr || path == nullptr || world == nullptr || (options == nullptr && option_count > 0))
    return refuse_null(context);
  return open_source(*context, path, {options, option_count}, *world,
                     [&] { return std::filesystem::path(path); });
}

cairn_status cairn_open_bytes(cairn_context* context, const cairn_file* files, size_t file_count,
                              const cairn_option* options, size_t option_count, cairn_world** world) {
  if (world != nullptr) *world = nullptr;
  if (context == nullptr || files == nullptr || world == nullptr || (options == nullptr && option_count > 0))
    return refuse_null(context);
  if (file_count == 0) return context->refuse("there is no file to open");
  const std::span all(files, file_count);
  for (const cairn_file& file : all)
    if (file.name == nullptr || (file.bytes == nullptr && file.size > 0)) return refuse_null(context);
  return open_source(*context, files[0].name, {options, option_count}, *world,
                     [&] { return file_among(all); });
}
