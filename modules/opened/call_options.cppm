/// The flags and numbers of requests and agents, by the names that Lua, JSON and the command line share.
/// Filters, smoothers and beliefs are objects, which each of those spells in its own way.
export module cairn.opened:call_options;

import cairn.agents;
import cairn.core;
import cairn.std;
import :question;

export namespace cairn {

/// A call refuses the options that it would not heed, so each option names those that take it.
using CallSet = std::uint32_t;

struct Calls {
  static constexpr CallSet path = 1;
  static constexpr CallSet cost = 2;
  static constexpr CallSet nearest = 4;
  static constexpr CallSet range = 8;
  static constexpr CallSet flow = 16;
  static constexpr CallSet queued = 32;
  static constexpr CallSet zone_path = 64;
  /// Lua's `find_node_to_node` and its like, whose arguments say the rest.
  static constexpr CallSet node_path = 128;
  static constexpr CallSet trace = 256;
  static constexpr CallSet agent = 512;
  /// For a caller whose agents are always on a mesh.
  static constexpr CallSet mesh_agent = 1024;
  /// For a caller whose agent has nobody to avoid.
  static constexpr CallSet lone_agent = 2048;
};

/// `tags` is a set of 16 bits.
enum class OptionType : std::uint8_t { flag, count, number, tags };

struct CallOptionInfo {
  std::string_view name;
  std::string_view description;
  CallSet taken_by = 0;
  OptionType type = OptionType::flag;
  double least = 0;
  double most = infinity;
  /// For a flag.
  bool on_by_default = false;

  /// A count from 0 is a limit, which beyond its most is as good as none. Any other count is meant exactly.
  [[nodiscard]] constexpr bool is_limit() const { return type == OptionType::count && least == 0; }
  /// Refuses a value that is out of range.
  Result<> check(double value) const;
};

template <class Target>
struct CallOption : CallOptionInfo {
  /// A flag is 0 or 1. A count or a set of tags must be in range; the call itself refuses any other bad
  /// value.
  void (*store)(Target& target, double value);
};

std::span<const CallOption<Question>> request_options();
std::span<const CallOption<AgentOptions>> agent_options();

/// Null if there is none.
template <class Target>
const CallOption<Target>* option_named(std::span<const CallOption<Target>> options, std::string_view name) {
  for (const CallOption<Target>& option : options)
    if (option.name == name) return &option;
  return nullptr;
}

} // namespace cairn
