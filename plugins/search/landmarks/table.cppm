/// Each node's distances from and to the landmarks. See docs/graphs.md for why the bounds stay exact.
export module cairn.landmarks:table;

import cairn.core;
import cairn.graph;
import cairn.std;

export namespace cairn::landmarks {

inline constexpr std::size_t lanes = 32;
inline constexpr float unreached = std::numeric_limits<float>::infinity();
/// Distances are whole numbers of a unit, and stop growing here, so floats add and subtract them exactly.
inline constexpr float farthest = 1U << 23U;

/// On a two-way graph each lane is a landmark. Otherwise the first half is from them, and the rest to them.
using Row = std::array<float, lanes>;

constexpr Row row_of(float value) {
  Row row{};
  for (float& lane : row) lane = value;
  return row;
}

/// The lower bounds on the way from any node to one goal.
struct Aim {
  /// A lane that says nothing in a direction holds an infinity there.
  Row ahead = row_of(-unreached);
  Row behind = row_of(unreached);

  /// In units; infinite if there is no way. Two infinities give NaN, which loses every comparison.
  [[nodiscard, gnu::always_inline]] inline float bound(const Row& row) const {
    const auto larger = [](float candidate, float best) { return candidate > best ? candidate : best; };
    constexpr std::size_t width = 8;
    std::array<float, width> best{};
    for (std::size_t first = 0; first < lanes; first += width)
      for (std::size_t at = 0; at < width; ++at)
        best[at] = larger(row[first + at] - behind[first + at],
                          larger(ahead[first + at] - row[first + at], best[at]));
    for (std::size_t half = width / 2; half > 0; half /= 2)
      for (std::size_t at = 0; at < half; ++at) best[at] = larger(best[at + half], best[at]);
    return best[0];
  }
};

class Table {
public:
  static constexpr std::string_view format_tag = "landmark rows 1";

  /// It follows the world's changes from now on.
  Table(const GraphWorld& world, Memory memory)
      : world_(world), born_(world.version()), heard_(world.version()), floats_(memory), marks_(memory),
        suspects_(memory), scratch_(memory) {}

  /// A power of two.
  double unit = 1;
  bool two_way = true;

  [[nodiscard]] inline std::size_t size() const { return size_; }
  [[nodiscard]] inline std::size_t bytes() const {
    return floats_.capacity() * sizeof(float) + marks_.capacity();
  }
  inline Row& operator[](NodeId node) { return rows_[node]; }
  inline const Row& operator[](NodeId node) const { return rows_[node]; }

  /// Rounded down, so that no arc is ever cheaper than its weight.
  [[nodiscard]] inline float weight_of(double cost) const {
    return static_cast<float>(static_cast<std::int32_t>(std::min<double>(cost / unit, farthest)));
  }

  /// Rows lie on cache lines, since a query waits for little else.
  void reserve(std::size_t rows) {
    constexpr std::size_t line = 64;
    Vector<float> larger(floats_.get_allocator());
    larger.reserve(rows * lanes + line / sizeof(float));
    larger.resize((line - reinterpret_cast<std::uintptr_t>(larger.data()) % line) % line / sizeof(float));
    Row* const moved = reinterpret_cast<Row*>(larger.data() + larger.size());
    larger.insert(larger.end(), floats_.end() - static_cast<std::ptrdiff_t>(size_ * lanes), floats_.end());
    floats_ = std::move(larger);
    rows_ = moved;
    room_ = rows;
  }

  void add_row() {
    if (size_ == room_) reserve(size_ + size_ / 4 + 16);
    floats_.insert(floats_.end(), lanes, unreached);
    ++size_;
  }

  [[nodiscard]] Aim aim_at(std::span<const Gate> exits) const {
    Row ahead = row_of(unreached);
    Row behind = row_of(-unreached);
    for (const Gate& exit : exits) {
      if (exit.cost == infinity) continue;
      const float last = weight_of(exit.cost);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        ahead[lane] = std::min(ahead[lane], rows_[exit.node][lane] + last);
        behind[lane] = std::max(behind[lane], rows_[exit.node][lane] - last);
      }
    }
    Aim aim;
    std::copy_n(ahead.begin(), from_lanes_end(), aim.ahead.begin());
    std::copy(behind.begin() + to_lanes_begin(), behind.end(), aim.behind.begin() + to_lanes_begin());
    return aim;
  }

  /// Whether no arc is cheaper than the rows allow.
  [[nodiscard]] inline bool holds() const {
    return suspects_.empty() && !broken_ && !world_.changes().any_cheaper_since(heard_) &&
           size_ >= world_.graph().id_limit();
  }
  /// It cannot be repaired, or building afresh would be quicker.
  [[nodiscard]] inline bool is_broken() const { return broken_; }
  /// Dearer arcs leave the bounds valid, but ever weaker.
  [[nodiscard]] inline bool is_worn() const {
    constexpr std::size_t nodes_per_edit = 16;
    return world_.version() - born_ > world_.node_count() / nodes_per_edit + 64;
  }

  /// Notes the nodes at which edits may have made something cheaper.
  void listen() {
    if (heard_ == world_.version()) return;
    broken_ = broken_ || !world_.changes().all_cheaper_since(heard_, [&](const Change& change) {
      suspect(change.from);
      if (change.kind == Change::Kind::new_node) marks_[change.from] |= new_mark;
      return true;
    });
    heard_ = world_.version();
  }

  /// Lowers distances, all lanes at once, until they hold again.
  void repair(Budget& budget) {
    constexpr std::uint64_t work_per_visit = 8;
    constexpr std::size_t visits_per_row = 5;
    for (; !suspects_.empty() && !broken_ && !budget.spent(); budget.spend(work_per_visit)) {
      const NodeId node = suspects_.pop();
      if (world_.contains(node)) relax_around(node);
      marks_[node] &= static_cast<std::uint8_t>(~queued_mark);
      broken_ = broken_ || ++visits_ > visits_per_row * world_.node_count();
    }
    if (!suspects_.empty() || broken_) return;
    visits_ = 0;
    while (size_ < world_.graph().id_limit()) add_row();
  }

  void list_landmarks(Vector<NodeId>& nodes) const {
    for_each_node(world_.graph(), [&](NodeId node) {
      if (std::find(rows_[node].begin(), rows_[node].end(), 0) != rows_[node].end()) nodes.push_back(node);
    });
  }

  void write(ByteWriter& writer) const {
    writer.put<double>(unit);
    writer.put<std::uint8_t>(two_way ? 1 : 0);
    for_each_node(world_.graph(), [&](NodeId node) {
      for (const float distance : rows_[node]) writer.put<float>(distance);
    });
  }

  /// Rows that hold for every arc give exact answers, wherever they came from.
  bool read(ByteReader& reader) {
    unit = reader.take<double>();
    two_way = reader.take<std::uint8_t>() != 0;
    int exponent = 0;
    if (std::frexp(unit, &exponent) != 0.5 || reader.rest().size() != world_.node_count() * sizeof(Row))
      return false;
    bool sound = true;
    reserve(world_.expected_nodes());
    while (size_ < world_.graph().id_limit()) add_row();
    for_each_node(world_.graph(), [&](NodeId node) {
      for (float& distance : rows_[node]) {
        distance = reader.take<float>();
        sound = sound && (distance == unreached ||
                          (distance >= 0 && distance <= farthest && distance == std::floor(distance)));
      }
    });
    for_each_arc(world_.graph(), scratch_,
                 [&](NodeId from, const Arc& arc) { sound = sound && allows(from, arc); });
    return sound;
  }

private:
  static constexpr std::uint8_t queued_mark = 1;
  /// Its row is of a node that had the id before.
  static constexpr std::uint8_t new_mark = 2;

  [[nodiscard]] inline std::size_t from_lanes_end() const { return two_way ? lanes : lanes / 2; }
  [[nodiscard]] inline std::size_t to_lanes_begin() const { return two_way ? 0 : lanes / 2; }

  /// Whether the arc is as dear as the rows say.
  [[nodiscard]] bool allows(NodeId from, const Arc& arc) const {
    Row source = rows_[from];
    Row target = rows_[arc.target];
    return !lower(target, source, weight_of(arc.cost), 0, from_lanes_end()) &&
           !lower(source, target, weight_of(arc.cost), to_lanes_begin(), lanes);
  }

  void suspect(NodeId node) {
    if (node >= marks_.size()) marks_.resize(std::max<std::size_t>(node + 1, world_.graph().id_limit()));
    if ((marks_[node] & queued_mark) == 0) suspects_.push(node);
    marks_[node] |= queued_mark;
  }

  static bool lower(Row& row, const Row& beside, float weight, std::size_t first, std::size_t end) {
    int lowered = 0;
    for (std::size_t lane = first; lane < end; ++lane) {
      const float through = std::min(beside[lane] + weight, std::max(beside[lane], farthest));
      lowered |= static_cast<int>(through < row[lane]);
      row[lane] = std::min(row[lane], through);
    }
    return lowered != 0;
  }

  void refresh(NodeId node) {
    while (node >= size_) add_row();
    if (node >= marks_.size() || (marks_[node] & new_mark) == 0) return;
    marks_[node] &= static_cast<std::uint8_t>(~new_mark);
    rows_[node] = row_of(unreached);
  }

  void relax_around(NodeId node) {
    bool lowered_here = true;
    const auto relax = [&](NodeId from, const Arc& arc) {
      refresh(from == node ? arc.target : from);
      const float weight = weight_of(arc.cost);
      const auto follow_up = [&](NodeId lowered) {
        lowered == node ? void(lowered_here = true) : suspect(lowered);
        broken_ = broken_ || !world_.knows_sources();
      };
      if (lower(rows_[arc.target], rows_[from], weight, 0, from_lanes_end())) follow_up(arc.target);
      if (lower(rows_[from], rows_[arc.target], weight, to_lanes_begin(), lanes)) follow_up(from);
    };
    const Graph& graph = world_.graph();
    refresh(node);
    while (std::exchange(lowered_here, false)) {
      for (const Arc& arc : graph.arcs_from(node, scratch_)) relax(node, arc);
      for (const NodeId source : world_.sources_of(node))
        relax(source, {node, false, cheapest_cost(graph.arcs_from(source, scratch_), node)});
    }
  }

  const GraphWorld& world_;
  std::uint64_t born_;
  std::uint64_t heard_;
  Vector<float> floats_;
  Row* rows_ = nullptr;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
  Vector<std::uint8_t> marks_;
  Fifo<NodeId> suspects_;
  std::size_t visits_ = 0;
  bool broken_ = false;
  Vector<Arc> scratch_;
};

} // namespace cairn::landmarks
