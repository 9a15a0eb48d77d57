// How the wave spreads over ground of one price, and the line that it leaves.
module cairn.meshes.wavefront;

import cairn.core;
import cairn.kernel;
import cairn.kernel.polygon_trace;
import cairn.mesh.world;
import cairn.meshes.estimate;
import cairn.meshes.refraction;
import cairn.meshes.stops;
import cairn.std;

namespace cairn::meshes {
namespace {

/// Costs that differ by less than this share may be equal but for rounding.
constexpr double wave_tie = 1e-10;
/// The same for pseudo-angles.
constexpr double angle_tie = 1e-12;

} // namespace

Wavefront::Wavefront(double tolerance, Memory memory)
    : tolerance_(tolerance), goals_(memory), entrances_(memory), sources_(memory), windows_(memory),
      spare_windows_(memory), open_(memory), records_(memory), edge_records_(memory), bases_(memory),
      sectors_(memory), nearby_(memory), rim_(memory), lit_(memory) {}

void Wavefront::start(const Surface& surface, std::span<const Passage> passages, const WaveQuery& query) {
  move_to(surface, passages);
  query_ = query;
  closed_ = closed_by(query.filter);
  goals_.assign(surface, query.goals.size(), [&](std::uint32_t goal) { return query.goals[goal]; }, closed_);
  entrances_.assign(
      surface, passages.size(), [&](std::uint32_t passage) { return entrance_of(passage); }, closed_);
  if (++stamp_ == 0) bases_.clear(), stamp_ = 1;
  if (bases_.size() < surface.slot_count()) bases_.resize(surface.slot_count());
  records_.assign(passages.size(), {});
  edge_records_.clear();
  sources_.clear();
  windows_.clear();
  spare_windows_.clear();
  lit_.clear();
  open_.clear(std::max(length(surface.bounds().size()), 1.0) * query.least_price / 16);
  starts_done_ = expanded_ = queued_ = 0;
  level_ = widest_error_ = 0;
  work_ = (query.goals.size() + passages.size()) * 2;
  arrival_ = {};
  doubt_at_goal_ = infinity;
}

bool Wavefront::run(Budget& budget) {
  for (;; budget.spend(1 + std::exchange(work_, 0))) {
    if (budget.spent()) return false;
    if (starts_done_ < query_.starts.size()) {
      const Spot& start = query_.starts[starts_done_++];
      if (query_.trace != nullptr)
        query_.trace->opened(start.polygon, std::nullopt, 0), query_.trace->closed(start.polygon, 0);
      ++expanded_;
      radiate(add({Source::Kind::point, start.point, 0, 0, no_index, 1}), start);
      continue;
    }
    if (starts_done_ < query_.starts.size() + query_.start_discs.size()) {
      start_from(query_.start_discs[starts_done_++ - query_.starts.size()]);
      continue;
    }
    // Beyond an exact arrival it goes on as far as a refracted one might really be cheaper.
    const bool is_exact = arrival_.source != no_index && sources_[arrival_.source].error == 0;
    const OpenNode* top = open_.top();
    if (top == nullptr || top->priority > limit() + (is_exact ? widest_error_ : 0)) return true;
    const OpenNode next = *top;
    open_.pop();
    level_ = next.priority;
    if (next.node % 2 != 0) {
      expand(next.node / 2);
    } else {
      spare_windows_.push_back(next.node / 2);
      expand(Window(windows_[next.node / 2]));
    }
  }
}

double Wavefront::price_beyond(MeshRef edge) const {
  const Chunk::Edge& border = surface_->edge(edge);
  return border.beyond == Chunk::Beyond::wall
             ? infinity
             : price_of(surface_->owner(surface_->across(edge.slot, border)));
}

Wavefall Wavefront::fall_on(MeshRef edge, std::uint32_t source, double price) const {
  return {surface_->edge(edge).from, surface_->chunk(edge.slot).head(edge.index), sources_[source].apex,
          sources_[source].cost, price};
}

bool Wavefront::is_superseded(const Source& source) const {
  return source.cost - source.error > records_[source.record].sure_cost * (1 + wave_tie);
}

/// A beam's sides are all but parallel, so an angle cannot tell what lies just outside them behind its
/// border.
bool Wavefront::is_behind(const Source& source, Vec2 point) {
  return source.kind == Source::Kind::beam && cross(source.to - source.from, point - source.from) >
                                                  touching_steps * distance(source.from, source.to);
}

bool Wavefront::lights(const LitCone& cone, Vec2 point) const {
  const Vec2 direction = point - sources_[cone.source].apex;
  if (cone.right == Vec2{} || direction == Vec2{}) return true;
  const double angle = pseudo_angle(cone.right, direction);
  return angle >= -angle_tie && angle <= pseudo_angle(cone.right, cone.left) + angle_tie &&
         !is_behind(sources_[cone.source], point);
}

std::uint32_t Wavefront::add(const Source& source) {
  sources_.push_back(source);
  widest_error_ = std::max(widest_error_, source.error);
  return count_of(sources_) - 1;
}

void Wavefront::enter_chunk(std::uint32_t slot) {
  const Chunk& chunk = surface_->chunk(slot);
  ChunkBase& base = bases_[slot] = {stamp_, count_of(edge_records_)};
  edge_records_.resize(edge_records_.size() + chunk.edges().size(), no_index);
  for (const Chunk::Polygon& polygon : chunk.polygons()) {
    const double own = price(query_.filter, polygon.cost, polygon.tags);
    base.least_price = std::min(base.least_price, own);
    base.greatest_price = std::max(base.greatest_price, own);
  }
  work_ += chunk.polygons().size() / 32;
}

/// Inside a chunk of one price, the chunk's own fans and corners are the wave's.
std::uint32_t Wavefront::find_record(MeshRef leaving) {
  const Chunk& chunk = surface_->chunk(leaving.slot);
  const Chunk::Edge& edge = chunk.edges()[leaving.index];
  const ChunkBase& base = bases_[leaving.slot];
  Record record{.may_turn = edge.bend == Chunk::Bend::corner};
  if (base.least_price == base.greatest_price && edge.bend != Chunk::Bend::on_seam) {
    std::uint32_t& first = record_at({leaving.slot, chunk.vertices()[edge.vertex].leaving});
    if (first != no_index) return record_at(leaving) = first;
    record_at(leaving) = first = count_of(records_);
  } else {
    record = survey_fan(leaving);
  }
  if (query_.estimate != nullptr)
    record.rest = query_.estimate->rest(chunk, {leaving.slot, edge.vertex}, edge.from).least();
  records_.push_back(record);
  ++work_;
  return count_of(records_) - 1;
}

/// Gives all its edges the next record's number.
Wavefront::Record Wavefront::survey_fan(MeshRef leaving) {
  const std::uint32_t number = count_of(records_);
  const double own_price = price_of(surface_->owner(leaving));
  bool has_border = false;
  std::optional<MeshRef> first;
  MeshRef last;
  const bool all_round = surface_->for_each_in_open_fan(leaving, closed_, [&](MeshRef edge) {
    record_at(edge) = number;
    has_border = has_border || price_of(surface_->owner(edge)) != own_price;
    first = first.value_or(edge);
    last = edge;
  });
  const Chunk::Edge& edge = surface_->edge(leaving);
  const Vec2 first_wall = surface_->chunk(first->slot).head(first->index) - edge.from;
  const Vec2 last_wall =
      surface_->edge({last.slot, surface_->chunk(last.slot).previous(last.index)}).from - edge.from;
  ++work_;
  return {.has_border = has_border,
          .may_turn = has_border || (!all_round && is_reflex(first_wall, last_wall))};
}

/// A path gains nothing in a dead end that holds no stop and no cheaper ground.
bool Wavefront::leads_on(MeshRef exit, double price) const {
  const Chunk::Edge& edge = surface_->edge(exit);
  if (edge.beyond != Chunk::Beyond::dead_end) return edge.beyond != Chunk::Beyond::wall;
  const MeshRef entry{exit.slot, edge.twin};
  return query_.goals.empty() || bases_[exit.slot].least_price < price || goals_.may_lie_beyond(entry) ||
         entrances_.may_lie_beyond(entry);
}

void Wavefront::trace_opening(MeshRef polygon, MeshRef parent, double cost) const {
  if (query_.trace != nullptr) query_.trace->opened(polygon, parent, cost);
}

void Wavefront::start_from(const Disc& disc) {
  nearby_.clear();
  surface_->find_polygon(Rect{disc.centre, disc.centre}.grown(disc.radius + tolerance_steps),
                         [&](MeshRef polygon) {
                           nearby_.push_back(polygon);
                           return false;
                         });
  std::sort(nearby_.begin(), nearby_.end());
  nearby_.erase(std::unique(nearby_.begin(), nearby_.end()), nearby_.end());
  for (const MeshRef polygon : nearby_)
    if (const Chunk& chunk = surface_->chunk(polygon.slot);
        !surface_->is_closed(polygon, closed_) &&
        disc.reaches_floor(chunk, polygon.index, chunk.nearest_in(polygon.index, disc.centre)))
      start_from_rim(disc, polygon);
  expanded_ += nearby_.size();
}

/// A path leaves the disc straight outward, or else where its circle meets an edge.
void Wavefront::start_from_rim(const Disc& disc, MeshRef polygon) {
  const Chunk& chunk = surface_->chunk(polygon.slot);
  constexpr std::array<Vec2, 4> axes{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  rim_.assign(axes.begin(), axes.end());
  for (std::uint32_t at = chunk.polygons()[polygon.index].first_edge;
       at < chunk.polygons()[polygon.index].edges_end; ++at) {
    if (!near_segment(chunk.edges()[at].from, chunk.head(at), disc.centre, disc.radius + tolerance_steps))
      continue;
    for (const double sign : {-1.0, 1.0}) {
      const Vec2 point = disc.crossing(chunk.edges()[at].from, chunk.head(at), sign);
      const Spot spot = surface_->inside(polygon, point);
      radiate(add({Source::Kind::point, spot.point, 0, 0, no_index, 1}), spot);
      if (point != disc.centre) rim_.push_back(unit(point - disc.centre));
    }
  }
  std::sort(rim_.begin(), rim_.end(),
            [&](Vec2 a, Vec2 b) { return pseudo_angle(axes[0], a) < pseudo_angle(axes[0], b); });
  const double price = price_of(polygon);
  const std::uint32_t rim = add({.kind = Source::Kind::rim,
                                 .apex = disc.centre,
                                 .cost = -price * disc.radius,
                                 .error = 0,
                                 .parent = no_index,
                                 .price_before = 1,
                                 .from = {disc.radius, 0}});
  for (std::size_t at = 0; at < rim_.size(); ++at) {
    const Vec2 right = rim_[at];
    const Vec2 left = rim_[(at + 1) % rim_.size()];
    if (cross(right, left) > angle_tie &&
        chunk.contains(polygon.index, disc.centre + unit(right + left) * disc.radius))
      shine({polygon, rim, no_index, right, left}, price);
  }
}

/// In all directions, and along any border that the spot lies on.
void Wavefront::radiate(std::uint32_t source, const Spot& spot) {
  surface_->for_each_polygon_at(
      spot,
      [&](MeshRef polygon) {
        shine({polygon, source, no_index, {}, {}}, price_of(polygon));
        const Chunk& chunk = surface_->chunk(polygon.slot);
        for (MeshRef edge{polygon.slot, surface_->polygon(polygon).first_edge};
             edge.index < surface_->polygon(polygon).edges_end; ++edge.index)
          if (near_segment(chunk.edges()[edge.index].from, chunk.head(edge.index), spot.point,
                           touching_steps))
            glide(source, edge, true), glide(source, edge, false);
      },
      closed_);
}

void Wavefront::shine(const LitCone& cone, double price) {
  ++work_;
  look_for_stops(cone, price);
  const std::uint32_t slot = cone.polygon.slot;
  if (bases_[slot].stamp != stamp_) enter_chunk(slot);
  const Chunk& chunk = surface_->chunk(slot);
  const Chunk::Polygon& outline = chunk.polygons()[cone.polygon.index];
  const Vec2 apex = sources_[cone.source].apex;
  const bool is_whole = cone.right == Vec2{};
  const double widest = is_whole ? 0 : pseudo_angle(cone.right, cone.left);
  // A vertex at the apex has no angle, and fails every comparison.
  const auto angle_of = [&](Vec2 way) { return is_whole ? 0 : pseudo_angle(cone.right, way); };
  Vec2 left = chunk.edges()[outline.first_edge].from - apex;
  double left_angle = angle_of(left);
  for (std::uint32_t at = outline.first_edge; at < outline.edges_end; ++at) {
    const std::uint32_t next = at + 1 < outline.edges_end ? at + 1 : outline.first_edge;
    const Vec2 right = std::exchange(left, chunk.edges()[next].from - apex);
    double from = std::exchange(left_angle, angle_of(left));
    double to = left_angle;
    if (at == cone.entry) continue;
    if (next != cone.entry && to >= -angle_tie && to <= widest + angle_tie)
      see_vertex(cone.source, price, {slot, next}, record_of({slot, next}));
    if (!leads_on({slot, at}, price) || !(turn(right, left) > 0)) continue;
    if (from - to > 1) from >= 2 ? from -= 4 : to += 4;
    if (!is_whole && !(std::min(to, widest) - std::max(from, 0.0) > angle_tie)) continue;
    const Wavefall fall(chunk.edges()[at].from, chunk.edges()[next].from, apex, sources_[cone.source].cost,
                        price);
    enqueue({.right = from < 0 ? cone.right : right,
             .left = to > widest ? cone.left : left,
             .exit = {slot, at},
             .source = cone.source,
             .price = price,
             .low = from < 0 ? fall.place_of(cone.right) : 0,
             .high = to > widest ? fall.place_of(cone.left) : fall.length,
             .ends = {record_of({slot, at}), record_of({slot, next})},
             .beaten_below = {},
             .cost = 0},
            fall);
  }
}

void Wavefront::look_for_stops(const LitCone& cone, double price) {
  if (query_.keeps_cones) lit_.push_back(cone);
  const auto reach_goal = [&](std::uint32_t goal, Vec2 point) {
    const Source& source = sources_[cone.source];
    const double cost = source.cost + price * distance(source.apex, point);
    if (source.error > 0) doubt_at_goal_ = std::min(doubt_at_goal_, cost - source.error);
    if (cost < limit()) arrival_ = {cost, {cone.polygon, point}, goal, cone.source};
  };
  goals_.for_each_in(cone.polygon, [&](const Stops::Stop& goal) {
    if (lights(cone, goal.point)) reach_goal(goal.id, goal.point);
  });
  for (std::uint32_t goal = 0; goal < query_.goal_discs.size(); ++goal)
    if (const std::optional<Vec2> end =
            query_.goal_discs[goal].nearest_in(surface_->chunk(cone.polygon.slot), cone.polygon.index,
                                               sources_[cone.source].apex, cone.right, cone.left))
      reach_goal(goal, *end);
  work_ += query_.goal_discs.size() / 4;
  entrances_.for_each_in(cone.polygon, [&](const Stops::Stop& entrance) {
    const Source source = sources_[cone.source];
    const Passage& passage = passages_[entrance.id];
    const double toll = cairn::price(query_.filter, passage.cost, passage.tags);
    const Spot& exit = exit_of(entrance.id);
    if (toll == infinity || !lights(cone, entrance.point)) return;
    if (query_.estimate != nullptr && records_[entrance.id].source == no_index)
      records_[entrance.id].rest = query_.estimate->rest(exit.point).least();
    const double walked = std::max(source.cost + price * distance(source.apex, entrance.point), 0.0);
    offer({Source::Kind::link_exit, exit.point, walked + toll, source.error, cone.source, price, entrance.id},
          exit.polygon, cone.polygon);
  });
}

void Wavefront::see_vertex(std::uint32_t source, double price, MeshRef leaving, std::uint32_t record) {
  const Source& from = sources_[source];
  const Vec2 point = surface_->edge(leaving).from;
  if (is_behind(from, point)) return;
  const double cost = std::max(from.cost + price * distance(from.apex, point), 0.0);
  Record& known = records_[record];
  if (!known.may_turn || cost - from.error > known.sure_cost * (1 + wave_tie) || point == from.apex) {
    known.sure_cost = std::min(known.sure_cost, cost + from.error);
    return;
  }
  const MeshRef polygon = surface_->owner(leaving);
  offer({Source::Kind::vertex, point, cost, from.error, source, price, record, leaving}, polygon, polygon);
}

/// Which directions a vertex lights depends on how it was reached, so every arrival that may be the cheapest
/// gets a source, unless one from the same direction has.
void Wavefront::offer(Source arrival, MeshRef polygon, MeshRef parent) {
  Record& record = records_[arrival.record];
  record.sure_cost = std::min(record.sure_cost, arrival.cost + arrival.error);
  if (arrival.error > 0) record.doubt = std::min(record.doubt, arrival.cost - arrival.error);
  if (is_superseded(arrival) || arrival.cost - arrival.error + record.rest > limit()) return;
  for (std::uint32_t at = record.source; at != no_index; at = sources_[at].rival) {
    const Source& rival = sources_[at];
    if (is_superseded(rival)) continue;
    if (arrival.kind == Source::Kind::link_exit) {
      if (arrival.cost * (1 + wave_tie) + arrival.error >= rival.cost) return;
    } else if (squared_distance(heading_of(arrival), heading_of(rival)) < wave_tie * wave_tie) {
      return;
    }
  }
  arrival.rival = record.source;
  record.source = add(arrival);
  open_.push({std::max(level_, arrival.cost + record.rest), 2 * record.source + 1, ~queued_++});
  trace_opening(polygon, parent, arrival.cost);
}

/// The filter of Xin and Wang: a way by one end of the edge that wins at the window's far end wins
/// everywhere.
void Wavefront::enqueue(Window window, const Wavefall& fall) {
  const double error = sources_[window.source].error;
  const auto lowest = [&](double place) {
    return fall.cost_at(place) * (1 - wave_tie) - error - touching_steps * fall.price;
  };
  window.beaten_below = {lowest(window.high) - fall.price * window.high,
                         lowest(window.low) - fall.price * (fall.length - window.low)};
  const Record& first = records_[window.ends[0]];
  const Record& last = records_[window.ends[1]];
  if (first.sure_cost < window.beaten_below[0] || last.sure_cost < window.beaten_below[1]) return;
  window.cost =
      std::max(fall.cost_at(std::clamp(fall.foot, std::min(window.low, window.high), window.high)), 0.0);
  const double bound =
      window.cost + std::max({first.rest - query_.least_price * window.high,
                              last.rest - query_.least_price * (fall.length - window.low), 0.0});
  if (bound - error > limit()) return;
  if (spare_windows_.empty()) {
    spare_windows_.push_back(count_of(windows_));
    windows_.emplace_back();
  }
  windows_[spare_windows_.back()] = window;
  open_.push({std::max(level_, bound), 2 * spare_windows_.back(), ~queued_++});
  spare_windows_.pop_back();
  if (query_.trace != nullptr)
    trace_opening(surface_->owner(surface_->across(window.exit.slot, surface_->edge(window.exit))),
                  surface_->owner(window.exit), window.cost);
}

void Wavefront::expand(const Window& window) {
  if (records_[window.ends[0]].sure_cost < window.beaten_below[0] ||
      records_[window.ends[1]].sure_cost < window.beaten_below[1])
    return;
  const MeshRef entry = surface_->across(window.exit.slot, surface_->edge(window.exit));
  const MeshRef polygon = surface_->owner(entry);
  const double price = price_of(polygon);
  if (price == infinity) return;
  ++expanded_;
  if (query_.trace != nullptr) query_.trace->closed(polygon, window.cost);
  if (price == window.price)
    shine({polygon, window.source, entry.index, window.right, window.left}, price);
  else
    cross_border(window, entry, price);
}

void Wavefront::expand(std::uint32_t source) {
  const Source root = sources_[source];
  if (is_superseded(root)) return;
  ++expanded_;
  const bool is_exit = root.kind == Source::Kind::link_exit;
  if (query_.trace != nullptr)
    query_.trace->closed(is_exit ? exit_of(root.record).polygon : surface_->owner(root.leaving), root.cost);
  is_exit ? radiate(source, exit_of(root.record)) : turn_at_vertex(source);
}

/// Where the ray that reaches the point has begun, or last turned.
Vec2 Wavefront::origin_of(const Source& source, Vec2 point) const {
  if (source.kind == Source::Kind::beam) return meet_line(source.from, source.to, point, point - source.apex);
  if (source.kind != Source::Kind::rim) return source.apex;
  const double away = distance(source.apex, point);
  return away <= source.from.x ? point : source.apex + (point - source.apex) * (source.from.x / away);
}

double Wavefront::write_route(Vector<Waypoint>& route) const {
  route.assign(1, {arrival_.spot.point});
  double cost = 0;
  double price = price_of(arrival_.spot.polygon);
  for (const Source* source = &sources_[arrival_.source];; source = &sources_[source->parent]) {
    const Vec2 origin = origin_of(*source, route.back().point);
    cost += price * distance(origin, route.back().point);
    if (source->parent == no_index) break;
    price = source->price_before;
    route.push_back({origin});
    if (source->kind != Source::Kind::link_exit) continue;
    const Passage& passage = passages_[route.back().passage = source->record];
    cost += cairn::price(query_.filter, passage.cost, passage.tags);
    route.push_back({passage.from.point});
  }
  std::reverse(route.begin(), route.end());
  return cost;
}

bool Wavefront::is_approximate() const {
  if (doubt_at_goal_ < arrival_.cost || price_of(arrival_.spot.polygon) != 1) return true;
  for (const Source* source = &sources_[arrival_.source]; source->parent != no_index;
       source = &sources_[source->parent])
    if (source->price_before != 1 ||
        (source->record != no_index &&
         (records_[source->record].has_border || records_[source->record].doubt < source->cost)))
      return true;
  return false;
}

double Wavefront::cost_in(const LitCone& cone, Vec2 point) const {
  const Source& source = sources_[cone.source];
  if (!lights(cone, point)) return infinity;
  return std::max(source.cost + price_of(cone.polygon) * distance(source.apex, point), 0.0);
}

Vec2 Wavefront::entry_of(const LitCone& cone) const {
  const Source& source = sources_[cone.source];
  if (cone.entry == no_index) return source.apex;
  const Vec2 from = surface_->edge({cone.polygon.slot, cone.entry}).from;
  const Vec2 to = surface_->chunk(cone.polygon.slot).head(cone.entry);
  return nearest_on_segment(meet_line(from, to, source.apex, cone.right),
                            meet_line(from, to, source.apex, cone.left), source.apex);
}

Waypoint Wavefront::step_back(std::uint32_t source, Vec2 point) const {
  for (const Source* at = &sources_[source];; at = &sources_[at->parent]) {
    const Vec2 origin = origin_of(*at, point);
    if (distance(origin, point) > tolerance_steps || at->parent == no_index) return {origin};
    if (at->kind == Source::Kind::link_exit) return {entrance_of(at->record).point, at->record};
  }
}

} // namespace cairn::meshes
