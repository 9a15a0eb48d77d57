/// Opening a file as the tool does: its options by name, and its refusals. These functions throw `ReadError`.
export module cairn.formats.opening;

import cairn.core;
import cairn.formats;
import cairn.mesh;
import cairn.registry;
import cairn.std.hosted;
import cairn.zones;

export namespace cairn {

std::optional<double> parse_number(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// NAME or NAME:OPTION=VALUE,... It views the text that it was made from.
struct PluginArgument {
  explicit PluginArgument(std::string_view text);

  [[nodiscard]] Options options() const { return {settings.data(), settings.size()}; }

  std::string_view name;
  std::vector<Option> settings;
};

struct OpenOptions {
  /// Refuses a name that `open_options` lacks, and a value that does not suit it.
  void set(std::string_view name, std::string_view value);

  /// But for its plugins.
  WorldOptions world = {};
  /// Each is a `PluginArgument`; empty for the default.
  std::string graph = {};
  std::string search = {};
  std::string spatial = {};
  std::string cache = {};
  /// For the searches that have such options.
  std::string heuristic = {};
  std::string ties = {};
};

struct OpenOption {
  struct Given;

  std::string_view name;
  /// How help spells its value.
  std::string_view value_name;
  std::string_view description;
  void (*store)(OpenOptions& options, const Given& given);
  /// Each use adds to a list.
  bool repeats = false;
};

std::span<const OpenOption> open_options();

/// Puts a file's name before each notice.
class FileLog final : public Log {
public:
  FileLog(std::string name, Log* log) : name_(std::move(name)), log_(log) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  void write(std::string_view line) override;

private:
  std::string name_;
  Log* log_;
};

/// For `read_document`, which then refuses the options of tile maps for any other file.
WorldOptions options_for_reading(const OpenOptions& options, Log& log);

/// As `LoadedWorld::open`, but an option that does not apply is refused. `name` is for the messages.
LoadedWorld open_world(const Registry& registry, const std::string& name, const Document& document,
                       const OpenOptions& options, const Host& host);

} // namespace cairn
