/// The `cairn` program: its arguments and its commands.
export module cairn.tool;

import cairn;
import cairn.formats;
import cairn.formats.opening;
import cairn.std.hosted;

export namespace cairn::tool {

enum ExitStatus : int {
  exit_success = 0,
  exit_no_path = 1,
  exit_bad_input = 2
}; // NOLINT(performance-enum-size)

/// Thrown to end the program with `exit_bad_input`.
struct BadInput {
  std::string message;
};

template <class Value>
Value value_of(Result<Value> result) {
  if (!result) throw BadInput{result.error().message};
  return std::move(*result);
}

inline void require(const Result<>& result) {
  if (!result) throw BadInput{result.error().message};
}

struct EndArgument {
  std::string point;
  std::optional<NodeId> node;

  [[nodiscard]] bool given() const { return node || !point.empty(); }
};

/// Options that wait for the world, whose defaults they overrule.
template <class Target>
struct GivenOptions {
  std::vector<std::pair<const CallOption<Target>*, double>> values;

  [[nodiscard]] Target over(Target target) const {
    for (const auto& [option, value] : values) option->store(target, value);
    return target;
  }
};

struct ScanArguments {
  /// Its box is the level's, but for what is given below.
  double radius = 0;
  ScanSettings settings;
  std::string origin;
  std::optional<double> width;
  std::optional<double> length;
  std::optional<double> height;
  std::string up = "y";
  bool timestamp = false;
};

struct ServeArguments {
  std::string host = "127.0.0.1";
  std::uint16_t port = 7350;
  std::filesystem::path token_file;
  bool read_only = false;
  std::optional<std::size_t> max_connections;
  std::optional<double> timeout;
  std::size_t max_memory_mib = 1024;
  /// Empty if levels are not served.
  std::string levels_as;
};

struct Arguments {
  std::filesystem::path world;
  std::filesystem::path queries;
  std::filesystem::path svg;
  std::filesystem::path output;
  std::filesystem::path baked_folder;
  bool json = false;
  /// The path cache is off.
  OpenOptions opening{.cache = "none"};
  /// NAME or NAME:OPTION=VALUE,...; empty for none.
  std::string smoothing;
  GivenOptions<Question> request;
  GivenOptions<AgentOptions> agent;
  /// For `walk`.
  bool snap = false;
  std::optional<double> within;
  /// Whether `opening` has been given one, which may be 0.
  bool has_radius = false;
  std::vector<std::string> excluded_tags;
  /// Each is TAG=FACTOR.
  std::vector<std::string> weighed_tags;
  ScanArguments scan;
  ServeArguments serve;
  /// For preprocessing; 0 is one for each core.
  std::size_t threads = 0;
  EndArgument from;
  EndArgument to;
  /// Of the goal, in cells.
  int width = 1;
  int height = 1;
  std::optional<double> sight;
  std::optional<double> cone;
  std::string vary = "search";
  double time_limit = 10;
};

// Each command is defined in a plain source file of its own.
extern "C++" {
ExitStatus list_plugins(const Registry& registry, const Arguments& arguments);
ExitStatus show_info(const Registry& registry, const Arguments& arguments);
ExitStatus find_path(const Registry& registry, const Arguments& arguments);
ExitStatus walk_scene(const Registry& registry, const Arguments& arguments);
ExitStatus bake_world(const Registry& registry, const Arguments& arguments);
ExitStatus scan_level(const Registry& registry, const Arguments& arguments);
ExitStatus serve_folder(const Registry& registry, const Arguments& arguments);
ExitStatus run_scenario(const Registry& registry, const Arguments& arguments);
ExitStatus compare_plugins(const Registry& registry, const Arguments& arguments);
}

} // namespace cairn::tool
