// The yardstick for every speed figure: stock boost::astar_search, as a careful user would call it.
#pragma once

#include <cstddef>
#include <memory>

namespace perf {

class Baseline {
public:
  enum class Estimate { euclidean, octile };

  /// `rate` scales the octile estimate.
  explicit Baseline(Estimate estimate, double rate = 1);
  ~Baseline();

  void add_node(double x, double y);
  void add_arc(std::size_t from, std::size_t to, double cost);
  /// Searches and reads the path out. Returns its cost, or -1 if there is none.
  double find(std::size_t start, std::size_t goal);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace perf
