// Which levels of a project are opened.
module cairn.ldtk;

import cairn.core;
import cairn.formats;
import cairn.grid;
import cairn.std.hosted;

namespace cairn::ldtk {
namespace {

constexpr std::size_t max_levels = 10'000;

/// A level in a file of its own does not say its layout, but a linear one has the position (-1, -1).
bool has_position(const JsonValue& level, const std::optional<JsonValue>& layout) {
  if (!layout)
    return level.find({"worldx"}) && (whole_at(level, "worldx") != -1 || whole_at(level, "worldy") != -1);
  const std::string name = lower_case(layout->text("worldLayout"));
  if (name == "free" || name == "gridvania") return true;
  if (name == "linearhorizontal" || name == "linearvertical") return false;
  layout->fail("worldLayout must be Free, GridVania, LinearHorizontal or LinearVertical, not " +
               in_quotes(layout->text("worldLayout")));
}

Level read_level(const JsonValue& entry, const std::string& world, const std::optional<JsonValue>& layout) {
  const bool placed = has_position(entry, layout);
  return {entry,
          entry.at({"identifier"}).text("a level's identifier"),
          world,
          entry.find({"worlddepth"}) ? whole_at(entry, "worlddepth") : 0,
          placed,
          {placed ? whole_at(entry, "worldx") : 0, placed ? whole_at(entry, "worldy") : 0,
           whole_at(entry, "pxwid", 1), whole_at(entry, "pxhei", 1)}};
}

std::vector<Level> all_levels(const SourceFile& file, const JsonValue& root) {
  if (root.find({"pxwid"})) return {read_level(root, "", std::nullopt)};
  std::vector<Level> levels;
  const auto add_world = [&](const JsonValue& world, const std::string& name) {
    for (const JsonValue& entry : items_at(world, "levels")) {
      if (levels.size() == max_levels) file.fail(0, formatted("it has more than {} levels", max_levels));
      levels.push_back(read_level(entry, name, world.find({"worldlayout"})));
    }
  };
  add_world(root, "");
  for (const JsonValue& world : items_at(root, "worlds"))
    add_world(world, world.at({"identifier"}).text("a world's identifier").substr(0, 200));
  if (levels.empty()) root.fail("it holds no LDtk level");
  return levels;
}

/// The different things that `say` says of them, or the first few.
std::string listed(std::span<const Level> levels, const std::function<std::string(const Level&)>& say) {
  constexpr std::size_t most_listed = 50;
  std::set<std::string> said;
  std::string list;
  for (const Level& level : levels)
    if (said.insert(say(level)).second && said.size() <= most_listed) add_to_list(list, say(level));
  return said.size() > most_listed ? formatted("{} and {} more", list, said.size() - most_listed) : list;
}

std::string level_name(const Level& level) { return in_quotes(level.name); }
std::string world_name(const Level& level) { return in_quotes(level.world); }
std::string depth_name(const Level& level) { return formatted("depth={}", level.depth); }

/// Names add up, and so do depths; a level must then fit both.
std::vector<Level> levels_named(const SourceFile& file, const std::vector<Level>& all,
                                const std::set<std::string>& entries) {
  std::set<std::string> unmet = entries;
  const auto is_depth = [](const std::string& entry) { return entry.starts_with("depth="); };
  const bool any_depth = std::ranges::none_of(entries, is_depth);
  const bool any_name = std::ranges::all_of(entries, is_depth);
  std::vector<Level> levels;
  for (const Level& level : all) {
    const std::array<std::string, 3> names{lower_case(level.name), lower_case(level.world),
                                           depth_name(level)};
    if (!(any_name || entries.contains(names[0]) || entries.contains(names[1])) ||
        !(any_depth || entries.contains(names[2])))
      continue;
    levels.push_back(level);
    for (const std::string& name : names) unmet.erase(name);
  }
  if (unmet.empty()) return levels;
  file.fail(0, formatted("no level fits {}{}. The levels are {}, at {}{}", in_quotes(*unmet.begin()),
                         any_name || any_depth ? "" : " with the rest of --levels", listed(all, level_name),
                         listed(all, depth_name),
                         all.back().world.empty() ? "" : ", in the worlds " + listed(all, world_name)));
}

void refuse_overlaps(const std::vector<Level>& levels) {
  for (const Level& level : levels)
    for (const Level* other = levels.data(); other != &level; ++other)
      if (const CellRect a = level.area, b = other->area;
          a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height)
        level.entry.fail(formatted("the levels {} and {} overlap; choose among them with --levels",
                                   level_name(*other), level_name(level)));
}

} // namespace

std::vector<Level> choose_levels(const SourceFile& file, const JsonValue& root,
                                 const std::vector<std::string>& entries) {
  std::set<std::string> asked;
  for (const std::string& entry : entries)
    if (!entry.empty()) asked.insert(lower_case(entry));
  std::vector<Level> levels = levels_named(file, all_levels(file, root), asked);

  // Keeps those that `say` the same as one of them. What was asked for by name is never dropped.
  const auto keep_like = [&](const Level& model, std::string (*say)(const Level&), std::string_view cause) {
    const std::string kept = say(model);
    std::vector<Level> others = levels;
    std::erase_if(others, [&](const Level& level) { return say(level) == kept; });
    if (others.empty()) return;
    std::erase_if(levels, [&](const Level& level) { return say(level) != kept; });
    for (const Level& other : others)
      if (asked.contains(lower_case(other.name)))
        file.fail(0, formatted("{}, so {} and {} make no one map", cause, level_name(levels[0]),
                               level_name(other)));
    file.notice(
        0, formatted("{}, so only {} is opened; --levels chooses from {}", cause, kept, listed(others, say)));
  };
  keep_like(levels[0], world_name, "the levels are in several worlds");
  if (!levels[0].placed) keep_like(levels[0], level_name, "the levels have no positions in their world");
  const auto ground = std::ranges::find(levels, 0, &Level::depth);
  keep_like(ground != levels.end() ? *ground : levels[0], depth_name, "the levels lie at several depths");
  refuse_overlaps(levels);
  return levels;
}

} // namespace cairn::ldtk
