export module cairn.automatic.stand_in;

import cairn.core;
import cairn.kernel;
import cairn.search;
import cairn.std;

export namespace cairn {

/// Stands for a search, which itself falls back while it has to, and names it in its state.
class StandIn final : public MaintainedSearch {
public:
  StandIn(std::string_view name, Owned<Search> search) : name_(name), search_(std::move(search)) {}

  bool prepare(Budget& budget, Workers& workers) override { return search_->prepare(budget, workers); }
  void maintain(std::uint64_t query_work, Budget& spare) override { search_->maintain(query_work, spare); }
  [[nodiscard]] bool takes_filters() const override { return search_->takes_filters(); }
  [[nodiscard]] bool takes_areas() const override { return search_->takes_areas(); }
  [[nodiscard]] bool takes_links() const override { return search_->takes_links(); }
  [[nodiscard]] Owned<SearchContext> make_context() const override { return search_->make_context(); }
  void list_key_nodes(Vector<NodeId>& nodes) const override { search_->list_key_nodes(nodes); }
  void list_goal_boxes(NodeId node, Vector<GoalBox>& boxes) const override {
    search_->list_goal_boxes(node, boxes);
  }
  void save(ByteWriter& tables) const override { search_->save(tables); }
  void restore(ByteReader& tables) override { search_->restore(tables); }
  void borrow_tables(const Search& lender) override { search_->borrow_tables(lender); }
  [[nodiscard]] const void* tables_named(std::string_view name) const override {
    return search_->tables_named(name);
  }

  [[nodiscard]] SearchState state() const override { return state_under(nullptr); }
  [[nodiscard]] SearchState state_under(const Filter* filter) const override {
    SearchState state = filter != nullptr ? search_->state_under(filter) : search_->state();
    if (state.active.empty()) state.active = name_;
    return state;
  }

private:
  std::string_view name_;
  Owned<Search> search_;
};

} // namespace cairn
