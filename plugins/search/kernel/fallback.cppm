export module cairn.kernel:fallback;

import cairn.core;
import cairn.registry;
import cairn.search;
import cairn.std;
import :plain_search;

export namespace cairn {

/// Null if the registry lacks it. No world is given, so that one that does not suit it yet is created too.
Owned<Search> search_named(std::string_view name, const Search::Setup& setup) {
  Result<Owned<Search>> created = setup.registry.create<Search>(name, setup);
  return created ? std::move(*created) : nullptr;
}

/// What answers when a search's tables cannot: the one that it was given, or else the best that needs none.
class Fallback {
public:
  explicit Fallback(const Search::Setup& setup)
      : world_(setup.world), memory_(setup.memory),
        own_(setup.fallback == nullptr && world_.kind() == WorldKind::grid ? search_named(for_grids, setup)
                                                                           : nullptr),
        search_(own_ ? own_.get() : setup.fallback) {}

  [[nodiscard]] Owned<SearchContext> make_context() const {
    return search_ != nullptr ? search_->make_context() : make_astar_context(world_, memory_);
  }

  [[nodiscard]] std::string_view name(const Filter* filter) const {
    const std::string_view active = search_ != nullptr ? search_->state_under(filter).active : "";
    return !active.empty() ? active : own_ ? for_grids : "astar";
  }

private:
  static constexpr std::string_view for_grids = "jps-weighted";

  const World& world_;
  Memory memory_;
  Owned<Search> own_;
  const Search* search_;
};

} // namespace cairn
