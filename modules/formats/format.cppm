/// The interface of the plugins that read files.
export module cairn.formats:format;

import cairn.core;
import cairn.registry;
import cairn.std.hosted;
import :documents;
import :text;
import :world_options;

export extern "C++" {
  namespace cairn {

  class Format {
  public:
    static constexpr std::string_view interface_name = "formats";
    struct Setup {
      Memory memory;
    };

    virtual ~Format() = default;

    /// In lower case, with their dots.
    [[nodiscard]] virtual std::vector<std::string_view> endings() const = 0;
    /// Whether a file is in this format although its ending is another's.
    [[nodiscard]] virtual bool recognises(const SourceFile& /*file*/) const { return false; }
    /// Whether its files hold worlds, and not queries or levels.
    [[nodiscard]] virtual bool holds_worlds() const { return true; }
    /// Whether `TileOptions` apply to its files.
    [[nodiscard]] virtual bool holds_layers() const { return false; }
    /// Throws `ReadError`. The options matter only to a file with layers.
    [[nodiscard]] virtual Document read(const SourceFile& file, const WorldOptions& options) const = 0;
  };

  } // namespace cairn
}

export namespace cairn {

/// A format plugin made of the endings of its files and a function that reads a `SourceFile` into a
/// `Document` or one of its kinds. For files with layers, the function takes `WorldOptions` too.
template <auto read_file, const auto& file_endings, bool (*recognises_file)(const SourceFile&) = nullptr>
Plugin format_plugin(std::string_view name, std::string_view description) {
  struct Reader final : Format {
    Reader(const Setup& /*setup*/, const Settings& /*settings*/) {}
    [[nodiscard]] std::vector<std::string_view> endings() const override {
      return {file_endings.begin(), file_endings.end()};
    }
    [[nodiscard]] bool recognises([[maybe_unused]] const SourceFile& file) const override {
      if constexpr (recognises_file != nullptr) return recognises_file(file);
      return false;
    }
    [[nodiscard]] bool holds_worlds() const override {
      return !std::is_same_v<decltype(read_file), Scenario (*)(const SourceFile&)> &&
             !std::is_same_v<decltype(read_file), LevelData (*)(const SourceFile&)>;
    }
    [[nodiscard]] bool holds_layers() const override {
      return !std::is_invocable_v<decltype(read_file), const SourceFile&>;
    }
    [[nodiscard]] Document read(const SourceFile& file,
                                [[maybe_unused]] const WorldOptions& options) const override {
      if constexpr (std::is_invocable_v<decltype(read_file), const SourceFile&>)
        return read_file(file);
      else
        return read_file(file, options);
    }
  };
  return Plugin::of<Format, Reader>({.name = name, .description = description});
}

} // namespace cairn
