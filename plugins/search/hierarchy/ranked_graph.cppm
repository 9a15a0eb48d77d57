/// A finished contraction hierarchy. Nodes are known by their rank, and the highest form the core, which
/// is not contracted but has a table of all its distances.
export module cairn.hierarchy:ranked_graph;

import cairn.core;
import cairn.kernel;
import cairn.std;

export namespace cairn::hierarchy {

using Rank = std::uint32_t;

/// The nodes that shortcuts pass. A short run lies in one place; a longer one is two runs and the node
/// between.
class Runs {
public:
  using Run = std::uint32_t;
  static constexpr Run none = 0;

  /// Part of a path that is still to be written.
  struct Job {
    Run run;
    std::uint32_t first;
    bool reversed;
  };

  explicit Runs(Memory memory) : words(1, 0, memory) {}

  /// Each run begins with its length.
  Vector<std::uint32_t> words;

  [[nodiscard]] inline std::uint32_t length(Run run) const { return words[run]; }

  /// `left` backwards, then the node, then `right`.
  Run join(Run left, NodeId middle, Run right) {
    const auto run = static_cast<Run>(words.size());
    words.push_back(length(left) + 1 + length(right));
    if (length(run) > longest_flat) {
      words.insert(words.end(), {left, middle, right});
      return run;
    }
    for (std::uint32_t at = length(left); at > 0; --at) words.push_back(words[left + at]);
    words.push_back(middle);
    for (std::uint32_t at = 1; at <= length(right); ++at) words.push_back(words[right + at]);
    return run;
  }

  /// Breadth first, so that the loads of many runs overlap.
  void unpack(Vector<Job>& jobs, NodeId* nodes) const {
    for (std::size_t next = 0; next < jobs.size(); ++next) {
      const Job job = jobs[next];
      const std::uint32_t* const run = words.data() + job.run;
      NodeId* const out = nodes + job.first;
      if (run[0] <= longest_flat) {
        for (std::uint32_t at = 0; at < run[0]; ++at) out[job.reversed ? run[0] - 1 - at : at] = run[1 + at];
        continue;
      }
      const Run before = run[job.reversed ? 3 : 1];
      const Run after = run[job.reversed ? 1 : 3];
      prefetch(words.data() + after);
      out[length(before)] = run[2];
      jobs.push_back({before, job.first, true});
      jobs.push_back({after, job.first + length(before) + 1, false});
    }
  }

  /// For words from a file. Returns which of them begin a run; nothing if they make no sense.
  template <class IsNode>
  [[nodiscard]] Vector<std::uint8_t> check(std::size_t longest, IsNode is_node) const {
    Vector<std::uint8_t> begins(words.size(), 0, words.get_allocator());
    for (std::size_t run = 0; run < words.size();) {
      const bool flat = words[run] <= longest_flat;
      const std::size_t end = run + 1 + (flat ? words[run] : 3);
      const auto is_earlier = [&](Run part) { return part < run && begins[part] != 0; };
      const std::uint32_t* const word = words.data() + run;
      if (end > words.size() || word[0] > longest || words[none] != 0 ||
          !(flat ? std::all_of(word + 1, words.data() + end, is_node)
                 : is_earlier(word[1]) && is_node(word[2]) && is_earlier(word[3]) &&
                       word[0] == std::uint64_t{length(word[1])} + 1 + length(word[3])))
        return Vector<std::uint8_t>(words.get_allocator());
      begins[run] = 1;
      run = end;
    }
    return begins;
  }

private:
  static constexpr std::uint32_t longest_flat = 8;
};

/// An arc or a shortcut, kept at its lower end. Its run leads away from there, whichever way it is travelled.
struct Step {
  Rank target;
  Runs::Run run;
  double cost;
};

struct RankedGraph {
  static constexpr std::size_t max_core = 4096;

  /// A node's steps: those that only go up, those that go both ways, and those that only come down.
  struct Bounds {
    std::uint32_t first;
    std::uint32_t first_two_way;
    std::uint32_t first_down;
  };

  explicit RankedGraph(Memory memory)
      : ranks(memory), ids(memory), bounds(memory), steps(memory), runs(memory), core_costs(memory),
        core_parents(memory) {}

  /// By id; `no_node` for one that was not in the graph.
  Vector<Rank> ranks;
  Vector<NodeId> ids;
  /// With one more, to end the last node's steps. A core node has only steps that go out, within the core.
  Vector<Bounds> bounds;
  Vector<Step> steps;
  Runs runs;
  Rank first_core = 0;
  /// A row for each core node, as the start.
  Vector<double> core_costs;
  Vector<std::uint16_t> core_parents;
  /// Without one, no shortest path can come back to a node.
  bool has_free_arc = false;

  [[nodiscard]] inline std::size_t core_size() const { return ids.size() - first_core; }
  [[nodiscard]] inline std::size_t core_place(Rank from, Rank to) const {
    return (from - first_core) * core_size() + (to - first_core);
  }

  [[nodiscard]] inline std::span<const Step> steps_at(Rank node, bool down) const {
    const Bounds* const at = bounds.data() + node;
    return down ? std::span(steps.data() + at->first_two_way, steps.data() + at[1].first)
                : std::span(steps.data() + at->first, steps.data() + at->first_down);
  }

  /// There is such a step.
  [[nodiscard]] inline Runs::Run run_to(Rank node, bool down, Rank target) const {
    const Step* step = steps_at(node, down).data();
    while (step->target != target) ++step;
    return step->run;
  }

  [[nodiscard]] std::size_t bytes() const {
    return (ranks.capacity() + ids.capacity() + runs.words.capacity()) * sizeof(Rank) +
           bounds.capacity() * sizeof(Bounds) + steps.capacity() * sizeof(Step) +
           core_costs.capacity() * (sizeof(double) + sizeof(std::uint16_t));
  }

  /// Appends the next row of the core's table, and returns the work.
  std::uint64_t add_core_row(MinHeap<OpenNode>& open) {
    core_costs.reserve(core_size() * core_size());
    core_parents.reserve(core_size() * core_size());
    const auto start = static_cast<NodeId>(core_costs.size() / core_size());
    core_costs.insert(core_costs.end(), core_size(), infinity);
    core_parents.insert(core_parents.end(), core_size(), 0);
    double* const costs = core_costs.data() + start * core_size();
    std::uint16_t* const parents = core_parents.data() + start * core_size();
    std::uint64_t looked_at = 0;
    open.clear();
    for (open.push({costs[start] = 0, start, start}); !open.empty();) {
      const OpenNode next = open.top();
      open.pop();
      if (next.priority > costs[next.node]) continue;
      for (const Step& step : steps_at(first_core + next.node, false)) {
        const NodeId target = step.target - first_core;
        ++looked_at;
        if (next.priority + step.cost >= costs[target]) continue;
        open.push({costs[target] = next.priority + step.cost, target, target});
        parents[target] = static_cast<std::uint16_t>(next.node);
      }
    }
    return core_size() + looked_at / 8;
  }
};

} // namespace cairn::hierarchy
