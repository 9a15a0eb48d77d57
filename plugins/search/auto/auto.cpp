#include <string_view>

import cairn.core;
import cairn.kernel;
import cairn.registry;
import cairn.search;

namespace cairn {
namespace {

class AutoSearch final : public Search {
public:
  AutoSearch(const Setup& setup, const Settings& settings) : astar_(setup, settings) {}

  [[nodiscard]] Owned<SearchContext> make_context() const override { return astar_.make_context(); }
  [[nodiscard]] std::string_view delegate() const override { return "astar"; }

private:
  PlainSearch<DistanceEstimate> astar_;
};

} // namespace

Plugin search_auto_plugin() {
  return Plugin::of<Search, AutoSearch>(
      {.name = "auto", .description = "The fastest search that is exact for the world as it is now"});
}

} // namespace cairn
