/// Why a search that preprocesses lets another answer, in the same words for all of them.
export module cairn.kernel:reasons;

import cairn.std;

export namespace cairn::reasons {

inline constexpr std::string_view unfinished = "preprocessing has not finished";
inline constexpr std::string_view outdated = "the world has not been prepared since it changed";
inline constexpr std::string_view checked =
    "a path that the tables cannot vouch for, as under a filter, is searched again without them";
inline constexpr std::string_view one_cell_only = "the tables are for units of one cell";
inline constexpr std::string_view too_much_work = "goal bounding would take more than max_work";

} // namespace cairn::reasons
