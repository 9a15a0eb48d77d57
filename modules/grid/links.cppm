export module cairn.grid:links;

import cairn.core;
import cairn.std;
import :moves;

export namespace cairn {

/// A way between two cells, wherever they lie: stairs, a ladder, a teleport. A unit can take it while it fits
/// at both ends.
struct GridLink {
  Cell from;
  Cell to;
  bool two_way = true;
  /// By default, the distance. The cells' own costs do not count.
  std::optional<double> cost = std::nullopt;
  Tags tags = 0;
  Crossing crossing = Crossing::walk;

  constexpr bool operator==(const GridLink&) const = default;

  [[nodiscard]] inline double plain_cost() const { return cost ? *cost : length(centre_of(to - from)); }
};

/// A grid's links, by id and by cell.
class GridLinks {
public:
  static constexpr LinkId max_chosen_id = 1U << 20U;

  GridLinks(int width, int height, Memory memory)
      : width_(width), height_(height), slots_(memory), spare_(memory), firsts_(memory, none) {}

  [[nodiscard]] inline std::size_t size() const { return slots_.size() - spare_.size(); }
  [[nodiscard]] inline bool empty() const { return size() == 0; }
  /// Null if there is none.
  [[nodiscard]] const GridLink* find(LinkId id) const;

  /// Calls `visit(id, link)`.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint32_t slot = 0; slot < slots_.size(); ++slot)
      if (slots_[slot].used) visit(id_of(slot), slots_[slot].link);
  }

  /// The same for those with an end in an area of the grid, in time that follows the fewer of links and
  /// cells.
  template <class Visit>
  void for_each_in(CellRect area, Visit visit) const {
    if (size() < static_cast<std::size_t>(area.width) * static_cast<std::size_t>(area.height))
      return for_each([&](LinkId id, const GridLink& link) {
        if (area.contains(link.from) || area.contains(link.to)) visit(id, link);
      });
    for (int y = area.y; y < area.y + area.height && !empty(); ++y)
      for (int x = area.x; x < area.x + area.width; ++x)
        for (std::uint32_t end = firsts_[index_of({x, y})]; end != none; end = slots_[end / 2].next[end % 2])
          visit(id_of(end / 2), slots_[end / 2].link);
  }

  /// Calls `visit(id, link, far_end)` for those that lead from a cell or, `backward`, to it.
  template <class Visit>
  inline void for_each_at(Cell cell, bool backward, Visit visit) const {
    if (empty()) return;
    for (std::uint32_t end = firsts_[index_of(cell)]; end != none; end = slots_[end / 2].next[end % 2])
      if (const GridLink& link = slots_[end / 2].link; link.two_way || (end % 2 == 1) == backward)
        visit(id_of(end / 2), link, end % 2 == 0 ? link.to : link.from);
  }
  [[nodiscard]] inline bool any_at(Cell cell) const { return !empty() && firsts_[index_of(cell)] != none; }

  /// Whether a new link may be given this id: a number up to `max_chosen_id`, or one that a grid gave.
  [[nodiscard]] bool is_vacant(LinkId id) const;
  /// Its ends are two cells of the grid. The id is vacant, or 0 for any.
  LinkId add(const GridLink& link, LinkId id);
  /// There is such a link.
  void remove(LinkId id);

  /// Ids are stored too, and those of removed links are not given again.
  [[nodiscard]] inline bool were_ever_used() const { return !slots_.empty(); }
  /// Whether any is crossed in another way than by walking.
  [[nodiscard]] bool have_crossings() const;
  void write(ByteWriter& writer) const;
  /// Into an empty set. `add` is to check a link and add it to this one.
  template <class Add>
  Result<> read(ByteReader& reader, Add add) {
    const auto count = reader.take<std::uint32_t>();
    if (!reader.holds(count, sizeof(std::uint32_t) + 1))
      return invalid_argument("it has fewer links than it says");
    Vector<std::uint32_t> unused(spare_.get_allocator());
    for (std::uint32_t slot = 0; slot < count; ++slot) {
      slots_.push_back({.generation = reader.take<std::uint32_t>() % generations});
      const std::optional<GridLink> link = read_link(reader);
      (link ? spare_ : unused).push_back(slot);
      if (const Result<LinkId> added = link ? add(*link) : LinkId{0}; !added) return added.error();
    }
    spare_.assign(unused.begin(), unused.end());
    return {};
  }

private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  /// So that an id fits a double.
  static constexpr std::uint32_t generations = 1U << 20U;

  /// Its two ends are numbered 2 * slot and one more, and each is in its cell's chain.
  struct Slot {
    GridLink link = {};
    std::array<std::uint32_t, 2> next{};
    std::uint32_t generation = 0;
    bool used = false;
  };

  static std::optional<GridLink> read_link(ByteReader& reader);
  [[nodiscard]] inline LinkId id_of(std::uint32_t slot) const {
    return LinkId{slots_[slot].generation} << 32U | (slot + 1);
  }
  [[nodiscard]] inline std::size_t index_of(Cell cell) const {
    return static_cast<unsigned>(cell.y * width_ + cell.x);
  }

  int width_;
  int height_;
  Vector<Slot> slots_;
  Vector<std::uint32_t> spare_;
  PagedArray<std::uint32_t> firsts_;
};

} // namespace cairn
