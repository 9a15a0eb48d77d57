/// A lower bound on the cost to a goal on a mesh, which allows for its links and its cheap areas.
export module cairn.meshes.estimate;

import cairn.core;
import cairn.mesh.world;
import cairn.meshes.landmarks;
import cairn.meshes.stops;
import cairn.std;

export namespace cairn::meshes {

class Estimate {
public:
  explicit Estimate(Memory memory)
      : entrances_(memory), exits_(memory), between_(memory), onward_(memory), cheap_areas_(memory) {}

  /// Comes first, with the landmarks that hold for the mesh now, if any do. Returns its work.
  std::uint64_t follow(const MeshWorld& mesh, const Shared<const Landmarks>& landmarks) {
    if (version_ == mesh.version() && landmarks_ == landmarks) return 0;
    version_ = mesh.version();
    landmarks_ = landmarks;
    entrances_.clear();
    exits_.clear();
    between_.clear();
    cheap_areas_.clear();
    const bool is_thorough = mesh.passages().size() <= most_links;
    for (const Passage& passage : mesh.passages()) {
      entrances_.push_back(is_thorough ? place_of({passage.from.point}) : Place{{passage.from.point}});
      exits_.push_back(is_thorough ? place_of({passage.to.point}) : Place{{passage.to.point}});
    }
    for (std::size_t next = 0; is_thorough && next < entrances_.size(); ++next)
      for (const Place& exit : exits_) between_.push_back(apart(exit, entrances_[next]));
    for (const AreaBounds& area : mesh.areas())
      if (area.cost < 1 && cheap_areas_.size() <= most_cheap_areas)
        cheap_areas_.push_back(
            {area.box, place_of({(area.box.low + area.box.high) * 0.5, length(area.box.size()) / 2})});
    return work_per_place * (2 * std::min(exits_.size(), most_links) + cheap_areas_.size()) +
           between_.size() / 8;
  }

  /// No step on the ground costs less than `rate` times its length. Returns its work.
  std::uint64_t aim(const Disc& goal, double rate, std::span<const Passage> passages, const Filter* filter) {
    goal_ = place_of(goal);
    rate_ = rate;
    onward_.clear();
    for (std::uint32_t at = 0; at < passages.size(); ++at)
      if (const double toll = price(filter, passages[at].cost, passages[at].tags); toll < infinity)
        onward_.push_back({toll + rate * apart(exits_[at], goal_), toll, at});
    between_.empty() ? chain_roughly() : chain_links();
    return (passages.size() * 4 + between_.size()) / 64;
  }

  /// For a vertex, by its slot and its number in that chunk.
  [[nodiscard]] inline Rest rest(const Chunk& chunk, MeshRef vertex, Vec2 point) const {
    if (!landmarks_) return rest(point, nullptr, nullptr);
    const std::uint32_t number = landmarks_->number_of(chunk, vertex, point);
    if (number == no_index) return rest(point);
    const Landmarks::Row* row = &landmarks_->row(number);
    return rest(point, row, row);
  }

  [[nodiscard]] Rest rest(Vec2 point) const {
    const Place place = place_of({point});
    return place.range ? rest(point, &place.range->least, &place.range->most) : rest(point, nullptr, nullptr);
  }

  /// False only if no path from there that enters a cheap area costs less than this. It walks to the first
  /// and from the last, unless it takes a link on the way.
  [[nodiscard]] bool may_gain_by_cheap_area(Vec2 point, double cost) const {
    if (cheap_areas_.empty()) return false;
    if (cheap_areas_.size() > most_cheap_areas) return true;
    const Place start = place_of({point});
    const auto to_cheap_area = [&](const Place& place) {
      double least = infinity;
      for (const auto& [box, area] : cheap_areas_)
        least = std::min(
            least, std::max(apart(place, area),
                            distance(box.nearest(place.disc.centre), place.disc.centre) - place.disc.radius));
      return least;
    };
    double first = to_cheap_area(start);
    double last = to_cheap_area(goal_);
    double nearest_entrance = infinity;
    double nearest_exit = infinity;
    double from_links = infinity;
    for (const Onward& link : onward_) {
      nearest_entrance = std::min(nearest_entrance, apart(start, entrances_[link.passage]) + link.toll);
      nearest_exit = std::min(nearest_exit, link.toll + apart(exits_[link.passage], goal_));
      from_links = std::min(
          {from_links, to_cheap_area(entrances_[link.passage]), to_cheap_area(exits_[link.passage])});
    }
    first = std::min(first, nearest_entrance + from_links);
    last = std::min(last, from_links + nearest_exit);
    return first + last < cost;
  }

private:
  /// Beyond these numbers the bounds are rougher, so that a query's preparation stays short.
  static constexpr std::size_t most_links = 64;
  static constexpr std::size_t most_cheap_areas = 32;
  static constexpr std::uint64_t work_per_place = 4;

  struct Place {
    Disc disc;
    std::optional<Landmarks::Range> range = std::nullopt;
  };

  struct CheapArea {
    Rect box;
    Place place;
  };

  struct Onward {
    /// From the entrance, by this passage, to the goal.
    double cost;
    double toll;
    std::uint32_t passage;

    constexpr bool operator<(const Onward& other) const {
      return cost != other.cost ? cost < other.cost : passage < other.passage;
    }
  };

  [[nodiscard]] Place place_of(const Disc& disc) const {
    return {disc, landmarks_ ? landmarks_->range_of(disc) : std::nullopt};
  }

  static double apart(const Place& a, const Place& b) {
    const double straight =
        std::max(distance(a.disc.centre, b.disc.centre) - a.disc.radius - b.disc.radius, 0.0);
    return a.range && b.range ? std::max(straight, Landmarks::apart(a.range->least, a.range->most, *b.range))
                              : straight;
  }

  /// Dijkstra's search backward over the links, which leaves them in order.
  void chain_links() {
    for (auto settled = onward_.begin(); settled != onward_.end(); ++settled) {
      std::iter_swap(settled, std::min_element(settled, onward_.end()));
      const double* to_settled = &between_[settled->passage * exits_.size()];
      for (auto link = settled + 1; link != onward_.end(); ++link)
        link->cost = std::min(link->cost, link->toll + rate_ * to_settled[link->passage] + settled->cost);
    }
  }

  /// Any link may lead straight to the best last one.
  void chain_roughly() {
    if (onward_.empty()) return;
    const double last = std::min_element(onward_.begin(), onward_.end())->cost;
    for (Onward& link : onward_) link.cost = std::min(link.cost, link.toll + last);
    std::sort(onward_.begin(), onward_.end());
  }

  static inline double by_landmarks(const Landmarks::Row* least, const Landmarks::Row* most,
                                    const Place& place) {
    return least != nullptr && place.range ? Landmarks::apart(*least, *most, *place.range) : 0;
  }

  [[nodiscard]] inline Rest rest(Vec2 point, const Landmarks::Row* least, const Landmarks::Row* most) const {
    const double on_foot = rate_ * std::max(distance(point, goal_.disc.centre) - goal_.disc.radius,
                                            by_landmarks(least, most, goal_));
    return {on_foot, onward_.empty() ? infinity : rest_by_link(point, least, most, on_foot)};
  }

  /// It takes less care over a link that cannot beat `on_foot`.
  [[nodiscard]] double rest_by_link(Vec2 point, const Landmarks::Row* least, const Landmarks::Row* most,
                                    double on_foot) const {
    double best = infinity;
    for (std::size_t at = 0; at < onward_.size(); ++at) {
      const Onward& link = onward_[at];
      if (link.cost >= std::min(best, on_foot) || at == most_links) return std::min(best, link.cost);
      const Place& entrance = entrances_[link.passage];
      double cost = link.cost + rate_ * distance(point, entrance.disc.centre);
      if (cost < std::min(best, on_foot))
        cost = std::max(cost, link.cost + rate_ * by_landmarks(least, most, entrance));
      best = std::min(best, cost);
    }
    return best;
  }

  std::optional<std::uint64_t> version_;
  Shared<const Landmarks> landmarks_;
  /// By passage.
  Vector<Place> entrances_;
  Vector<Place> exits_;
  /// For each entrance, from every exit.
  Vector<double> between_;
  /// The links that are open, the cheapest first.
  Vector<Onward> onward_;
  Vector<CheapArea> cheap_areas_;
  Place goal_;
  double rate_ = 1;
};

} // namespace cairn::meshes
