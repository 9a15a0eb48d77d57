import cairn.cache;
import cairn.cache.chunk_chains;
import cairn.core;
import cairn.registry;
import cairn.std;

namespace cairn {
namespace {

constexpr std::array<OptionSpec, 3> lru_options{{
    {"capacity", "The most paths that it keeps", 1024, 0, 1e9, true},
    {"max_path_length", "Paths with more nodes are not kept", 4096, 0, 4e9, true},
    {"distances", "The most distances that it keeps", 1024, 1, 1e8, true},
}};

/// The latest cost for each of a fixed number of slots.
class DistanceTable {
public:
  DistanceTable(Memory memory, std::size_t capacity) : slots_(memory), capacity_(capacity) {}

  [[nodiscard]] std::optional<double> find(const RouteKey& key, std::uint64_t version) const {
    if (count(version) == 0) return std::nullopt;
    const Slot& slot = slots_[key.hash() % capacity_];
    return slot.version == version && slot.key == key ? std::optional(slot.cost) : std::nullopt;
  }

  void store(const RouteKey& key, double cost, std::uint64_t version) {
    slots_.resize(capacity_);
    Slot& slot = slots_[key.hash() % capacity_];
    count_ = count(version) + (slot.version == version ? 0 : 1);
    counted_version_ = version;
    slot = {key, cost, version};
  }

  [[nodiscard]] std::size_t count(std::uint64_t version) const {
    return version == counted_version_ ? count_ : 0;
  }

private:
  struct Slot {
    RouteKey key;
    double cost = 0;
    std::uint64_t version = ~std::uint64_t{0};
  };

  Vector<Slot> slots_;
  std::size_t capacity_;
  std::size_t count_ = 0;
  std::uint64_t counted_version_ = 0;
};

/// A chained hash table whose entries also form a ring in order of use. Entry 0 is the ring's head.
class LruCache final : public Cache {
public:
  LruCache(const Setup& setup, const Settings& settings)
      : capacity_(settings.whole("capacity")), max_path_length_(settings.whole("max_path_length")),
        entries_(1, setup.memory), buckets_(16, setup.memory), nodes_(setup.memory), points_(setup.memory),
        links_(setup.memory), route_(setup.memory), distances_(setup.memory, settings.whole("distances")) {}

  const Route* find(const RouteKey& key, RouteJudge& judge) override {
    const Index index = entry_for(key);
    if (index == head || !judge_entry(index, judge)) return nullptr;
    leave_ring(index);
    enter_ring(index);
    return &route_;
  }

  void store(const RouteKey& key, const Path& path, std::uint64_t version) override {
    if (capacity_ == 0 || std::max(path.nodes.size(), path.points.size()) > max_path_length_) return;
    if (entry_for(key) != head) drop(entry_for(key));
    if (count_ == capacity_) drop(entries_[head].newer);
    if (count_ == buckets_.size()) double_buckets();
    if (spare_ == head) {
      spare_ = static_cast<Index>(entries_.size());
      entries_.emplace_back();
    }
    const Index index = spare_;
    spare_ = entries_[index].next;
    entries_[index] = {key,
                       path.cost,
                       version,
                       nodes_.write(path.nodes),
                       points_.write(path.points),
                       links_.write(path.links),
                       path.approximate};
    enter_bucket(index);
    enter_ring(index);
    ++count_;
  }

  [[nodiscard]] bool keeps_links() const override { return true; }

  void sweep(RouteJudge& judge) override {
    for (Index index = entries_[head].older; index != head;) {
      const Index older = entries_[index].older;
      judge_entry(index, judge);
      index = older;
    }
  }

  std::optional<double> find_distance(const RouteKey& key, std::uint64_t version) override {
    return distances_.find(key, version);
  }
  void store_distance(const RouteKey& key, double cost, std::uint64_t version) override {
    distances_.store(key, cost, version);
  }

  [[nodiscard]] std::size_t route_count() const override { return count_; }
  [[nodiscard]] std::size_t route_capacity() const override { return capacity_; }
  [[nodiscard]] std::size_t distance_count(std::uint64_t version) const override {
    return distances_.count(version);
  }

private:
  using Index = std::uint32_t;
  static constexpr Index head = 0;

  struct Entry {
    RouteKey key;
    double cost = 0;
    std::uint64_t version = 0;
    ChunkChains<NodeId>::Chain nodes;
    ChunkChains<Vec3>::Chain points;
    ChunkChains<PathLink>::Chain links;
    bool approximate = false;
    Index next = head; ///< In its bucket, or among the spares.
    Index newer = head;
    Index older = head;
  };

  Index& bucket_for(const RouteKey& key) { return buckets_[key.hash() & (buckets_.size() - 1)]; }

  Index& entry_for(const RouteKey& key) {
    Index* chain = &bucket_for(key);
    while (*chain != head && !(entries_[*chain].key == key)) chain = &entries_[*chain].next;
    return *chain;
  }

  void enter_bucket(Index index) {
    Index& bucket = bucket_for(entries_[index].key);
    entries_[index].next = bucket;
    bucket = index;
  }

  void double_buckets() {
    buckets_.assign(2 * buckets_.size(), head);
    for (Index index = entries_[head].older; index != head; index = entries_[index].older)
      enter_bucket(index);
  }

  void enter_ring(Index index) {
    entries_[index].newer = head;
    entries_[index].older = entries_[head].older;
    entries_[entries_[head].older].newer = index;
    entries_[head].older = index;
  }

  void leave_ring(Index index) {
    entries_[entries_[index].newer].older = entries_[index].older;
    entries_[entries_[index].older].newer = entries_[index].newer;
  }

  void drop(Index index) {
    Entry& entry = entries_[index];
    entry_for(entry.key) = entry.next;
    leave_ring(index);
    nodes_.release(entry.nodes);
    points_.release(entry.points);
    links_.release(entry.links);
    entry.next = spare_;
    spare_ = index;
    --count_;
  }

  /// Unpacks the entry into `route_`, and drops it unless the judge confirms it.
  bool judge_entry(Index index, RouteJudge& judge) {
    Entry& entry = entries_[index];
    route_.key = entry.key;
    route_.cost = entry.cost;
    route_.version = entry.version;
    route_.approximate = entry.approximate;
    nodes_.read(entry.nodes, route_.nodes);
    points_.read(entry.points, route_.points);
    links_.read(entry.links, route_.links);
    if (!judge.confirm(route_)) {
      drop(index);
      return false;
    }
    entry.cost = route_.cost;
    entry.version = route_.version;
    return true;
  }

  std::size_t capacity_;
  std::size_t max_path_length_;
  std::size_t count_ = 0;
  Vector<Entry> entries_;
  Vector<Index> buckets_;
  Index spare_ = head;
  ChunkChains<NodeId> nodes_;
  ChunkChains<Vec3> points_;
  ChunkChains<PathLink> links_;
  Route route_;
  DistanceTable distances_;
};

} // namespace

Plugin cache_lru_plugin() {
  return Plugin::of<Cache, LruCache>(
      {.name = "lru",
       .description = "Keeps the paths used most recently, and the latest distances",
       .options = lru_options});
}

} // namespace cairn
