export module cairn.kernel:style;

import cairn.core;
import cairn.registry;
import cairn.std;

export namespace cairn {

enum class Heuristic : std::uint8_t { automatic, octile, euclidean, none };
enum class Ties : std::uint8_t { automatic, recent, id };

inline constexpr std::array<std::string_view, 4> heuristic_names{"auto", "octile", "euclidean", "none"};
inline constexpr std::array<std::string_view, 3> ties_names{"auto", "recent", "id"};
inline constexpr OptionSpec heuristic_option{
    .name = "heuristic", .description = "octile (grids only), euclidean or none", .words = heuristic_names};
inline constexpr OptionSpec ties_option{
    .name = "ties",
    .description = "Of equal open nodes, the most recent (as on grids) or the lowest id (as on graphs)",
    .words = ties_names};
inline constexpr std::array<OptionSpec, 2> style_options{heuristic_option, ties_option};

/// Choices that change how much a search expands, but never the cost that it finds.
struct SearchStyle {
  Heuristic heuristic = Heuristic::automatic;
  Ties ties = Ties::automatic;

  static SearchStyle from(const Settings& settings) {
    return {static_cast<Heuristic>(settings.whole(heuristic_option.name)),
            static_cast<Ties>(settings.whole(ties_option.name))};
  }
};

/// What became of a space's estimates when it followed edits.
enum class Estimates : std::uint8_t { kept, changed };

/// Hands out the numbers by which an open list orders nodes of equal priority.
class TieBreaker {
public:
  inline explicit TieBreaker(bool most_recent) : most_recent_(most_recent) {}

  inline void restart() { next_ = no_node; }
  inline std::uint32_t operator()(NodeId node) { return most_recent_ ? next_-- : node; }

private:
  bool most_recent_;
  std::uint32_t next_ = no_node;
};

} // namespace cairn
