module cairn.server;

import cairn.core;
import cairn.formats;
import cairn.grid;
import cairn.registry;
import cairn.std.hosted;

namespace cairn::server {
namespace {

/// By one list of edits, counting a cell as often as it is set.
constexpr std::size_t max_cells_set = std::size_t{1} << 28U;

class EditableGrid final : public EditableWorld {
public:
  using EditableWorld::EditableWorld;

private:
  struct Cells {
    CellRect area;
    std::optional<bool> blocked;
    std::optional<double> cost;
    std::optional<Tags> tags;
  };

  void apply_one(const std::string& operation, const JsonValue& edit, Progress& progress) override {
    if (operation == "add_link") return progress.ids.push_back(add_link(edit));
    if (operation == "remove_link") {
      edit.check_keys(operation, {"op", "id"});
      return remove_link(read_link_id(edit.at({"id"})), edit);
    }
    const Cells cells = cells_in(operation, edit);
    progress.cells_set +=
        static_cast<std::size_t>(cells.area.width) * static_cast<std::size_t>(cells.area.height);
    if (progress.cells_set > max_cells_set)
      throw Refusal{413, "too_large", formatted("one list of edits may set {} cells", max_cells_set)};
    Grid& grid = *opened().grid();
    if (cells.cost) require(grid.set_cost(cells.area, *cells.cost), edit);
    if (cells.tags) require(grid.set_tags(cells.area, *cells.tags), edit);
    if (cells.blocked) require(grid.set_blocked(cells.area, *cells.blocked), edit);
    if (operation == "clear") remove_links(edit);
  }

  /// The grid's own choice of id depends on its past, in which two copies of one world may differ.
  LinkId add_link(const JsonValue& edit) {
    edit.check_keys("add_link", {"op", "id", "from", "to", "two_way", "cost", "tags", "crossing"});
    const auto& data = std::get<GridData>(document_);
    Grid& grid = *opened().grid();
    while (first_vacant_ < GridLinks::max_chosen_id && !grid.links().is_vacant(first_vacant_))
      ++first_vacant_;
    const std::optional<JsonValue> given = edit.find({"id"});
    const Result<LinkId> added = grid.add_link(read_grid_link(edit, data, data.frame.origin),
                                               given ? read_link_id(*given) : first_vacant_);
    require(added ? Result<>() : added.error(), edit);
    return *added;
  }

  void remove_link(LinkId id, const JsonValue& edit) {
    require(opened().grid()->remove_link(id), edit);
    first_vacant_ = std::min<LinkId>(first_vacant_, static_cast<std::uint32_t>(id));
  }

  void remove_links(const JsonValue& edit) {
    std::vector<LinkId> ids;
    opened().grid()->links().for_each([&](LinkId id, const GridLink& /*link*/) { ids.push_back(id); });
    for (const LinkId id : ids) remove_link(id, edit);
  }

  [[nodiscard]] Cells cells_in(const std::string& operation, const JsonValue& edit) const {
    const auto& data = std::get<GridData>(document_);
    const CellRect all{0, 0, static_cast<int>(data.width), static_cast<int>(data.height)};
    if (operation == "clear") {
      edit.check_keys(operation, {"op"});
      return {all, false, 1.0, Tags{0}};
    }
    if (operation != "set_cells") refuse_operation(edit, "set_cells, add_link, remove_link");
    edit.check_keys(operation, {"op", "x", "y", "width", "height", "blocked", "cost", "tags"});
    // A client counts cells as the file does, here as in its queries, and so must a refusal.
    const auto offset = [&](std::string_view key, int first, int cells) {
      return static_cast<int>(edit.at({key}).whole(key, first, first + cells - 1) - first);
    };
    const auto side = [&](std::string_view key, int room) {
      return edit.find({key}) ? static_cast<int>(edit.at({key}).whole(key, 1, room)) : 1;
    };
    const int x = offset("x", data.frame.origin.x, all.width);
    const int y = offset("y", data.frame.origin.y, all.height);
    const CellRect area{x, y, side("width", all.width - x), side("height", all.height - y)};
    (void)edit.at({"blocked", "cost", "tags"});
    const std::optional<JsonValue> tags = edit.find({"tags"});
    return {area, edit.find_flag("blocked"), edit.find_number("cost"),
            tags ? std::optional(read_tags(*tags)) : std::nullopt};
  }

  void copy_to_document() override {
    auto& saved = std::get<GridData>(document_);
    GridData edited = std::get<GridData>(document_of(world()));
    saved.blocked = std::move(edited.blocked);
    saved.costs = std::move(edited.costs);
    saved.tags = std::move(edited.tags);
    saved.links = std::move(edited.links);
  }

  /// No lower id is vacant.
  LinkId first_vacant_ = 1;
};

} // namespace

std::unique_ptr<EditableWorld> editable_grid(const Registry& registry, Document document,
                                             const WorldOptions& options) {
  return std::make_unique<EditableGrid>(registry, std::move(document), options);
}

} // namespace cairn::server
