// How the wave crosses from one price to another, and turns at vertices.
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

/// Rays beyond the critical angle are dearer than entering earlier and going along the border.
void Wavefront::cross_border(const Window& window, MeshRef entry, double next_price) {
  const Wavefall fall = fall_on(window.exit, window.source, window.price);
  const MeshRef polygon = surface_->owner(entry);
  const auto add_on_border = [&](double place) {
    return add({Source::Kind::point, fall.point_at(place), fall.cost_at(place), sources_[window.source].error,
                window.source, window.price});
  };
  if (window.right == Vec2{}) {
    Wavefall along = fall;
    along.height = 0;
    return send_beams(window, along, entry, next_price, window.low, window.high);
  }
  const double offset = fall.critical_offset(next_price);
  // From the border itself, or into far cheaper ground, all rays enter at one point.
  if (std::min(fall.height, offset) < touching_steps && fall.foot >= window.low && fall.foot <= window.high) {
    const Spot foot = surface_->inside(polygon, fall.point_at(fall.foot));
    const std::uint32_t source = add_on_border(fall.foot);
    sources_[source].apex = foot.point;
    shine({polygon, source, entry.index, fall.along * -1, fall.along}, next_price);
    for (const MeshRef edge : {entry, window.exit}) glide(source, edge, true), glide(source, edge, false);
    return;
  }
  send_beams(window, fall, entry, next_price, std::max(window.low, fall.foot - offset),
             std::min(window.high, fall.foot + offset));
  for (const double sign : {-1.0, 1.0}) {
    const double place = fall.foot + sign * offset;
    if (place < window.low || place > window.high || is_beaten(window, fall, place, place, next_price))
      continue;
    const std::uint32_t source = add_on_border(place);
    const Vec2 along = fall.along * sign;
    const Vec2 grazing = nudged(along, -sign * 2 * std::sqrt(2 * (1 - grazing_sine)));
    shine({polygon, source, entry.index, sign > 0 ? grazing : along, sign > 0 ? along : grazing}, next_price);
    glide(source, entry, sign < 0);
  }
}

/// As in `enqueue`, for a stretch along which the wave's cost changes no faster than `price`.
bool Wavefront::is_beaten(const Window& window, const Wavefall& fall, double low, double high,
                          double price) const {
  const double margin = sources_[window.source].error + touching_steps * price;
  return records_[window.ends[0]].sure_cost + price * high + margin < fall.cost_at(high) ||
         records_[window.ends[1]].sure_cost + price * (fall.length - low) + margin < fall.cost_at(low);
}

/// A path's errors together stay within half the tolerance of its cost so far. Each border takes a share of
/// what is left.
void Wavefront::send_beams(const Window& window, const Wavefall& fall, MeshRef entry, double next_price,
                           double low, double high) {
  constexpr double share_of_one_border = 0.125;
  if (!(low < high) || (next_price < fall.price && is_beaten(window, fall, low, high, next_price))) return;
  ++work_;
  const Beam beam = refract(fall, low, high, next_price);
  const double error = sources_[window.source].error;
  const double allowed =
      (tolerance_ / 2 * fall.cost_at(std::clamp(fall.foot, low, high)) - error) * share_of_one_border;
  const bool is_fine = beam.error <= std::max(allowed, touching_steps * std::min(next_price, fall.price));
  // Far dearer ground would take countless beams. A coarser one does no harm there if it errs on the dear
  // side.
  const double bias = is_fine ? 0 : beam.error;
  if (bias > touching_steps * next_price) {
    if (high - low < touching_steps * touching_steps) return;
    send_beams(window, fall, entry, next_price, low, (low + high) / 2);
    send_beams(window, fall, entry, next_price, (low + high) / 2, high);
    return;
  }
  const std::uint32_t source = add({.kind = Source::Kind::beam,
                                    .apex = beam.apex,
                                    .cost = beam.cost + bias,
                                    .error = error + beam.error + bias,
                                    .parent = window.source,
                                    .price_before = window.price,
                                    .from = fall.point_at(low),
                                    .to = fall.point_at(high)});
  shine({surface_->owner(entry), source, entry.index, beam.right, beam.left}, next_price);
}

/// From a source on an edge to one of its ends, if dearer ground lies beyond. From all the way there, rays
/// enter that at the critical angle; such a window has no sides.
void Wavefront::glide(std::uint32_t source, MeshRef edge, bool forward) {
  const double price = price_of(surface_->owner(edge));
  if (const double beyond = price_beyond(edge); beyond <= price || beyond == infinity) return;
  const MeshRef next{edge.slot, surface_->chunk(edge.slot).next(edge.index)};
  const std::array ends{record_of(edge), record_of(next)};
  const Wavefall fall = fall_on(edge, source, price);
  const double here = std::clamp(fall.foot, 0.0, fall.length);
  see_vertex(source, price, forward ? next : edge, ends[forward ? 1 : 0]);
  enqueue({{}, {}, edge, source, price, forward ? here : 0, forward ? fall.length : here, ends, {}, 0}, fall);
}

/// Only the directions that no ray past either side of the vertex reaches more cheaply are lit from it.
void Wavefront::turn_at_vertex(std::uint32_t source) {
  const Source root = sources_[source];
  sectors_.clear();
  Bearing ray{0, heading_of(root)};
  const bool all_round = surface_->for_each_in_open_fan(root.leaving, closed_, [&](MeshRef leaving) {
    const Chunk& chunk = surface_->chunk(leaving.slot);
    if (leaving == root.leaving) ray.sector = static_cast<std::ptrdiff_t>(sectors_.size());
    sectors_.push_back({leaving, unit(chunk.head(leaving.index) - root.apex),
                        unit(chunk.edges()[chunk.previous(leaving.index)].from - root.apex),
                        price_of(surface_->owner(leaving))});
  });
  work_ += sectors_.size() / 2;
  const auto count = static_cast<std::ptrdiff_t>(sectors_.size());
  const std::optional<Bearing> first = pass_vertex(sectors_, all_round, ray, 1);
  const std::optional<Bearing> last = pass_vertex(sectors_, all_round, ray, -1);
  if (all_round && first && last) shine_between(source, *first, {last->sector + count, last->direction});
  if (!all_round && first) shine_between(source, *first, {count - 1, sectors_.back().last});
  if (!all_round && last) shine_between(source, {0, sectors_.front().first}, *last);
  for (const Sector& sector : sectors_) {
    if (!sector.glides) continue;
    glide(source, sector.leaving, true);
    glide(source, surface_->across(sector.leaving.slot, surface_->edge(sector.leaving)), false);
  }
}

void Wavefront::shine_between(std::uint32_t source, const Bearing& first, const Bearing& last) {
  for (std::ptrdiff_t at = first.sector; at <= last.sector; ++at) {
    Sector& sector = sectors_[static_cast<std::size_t>(at) % sectors_.size()];
    sector.glides = sector.glides || at > first.sector;
    const Vec2 right = at == first.sector ? first.direction : sector.first;
    const Vec2 left = at == last.sector ? last.direction : sector.last;
    if (dot(right, left) > 0 && cross(right, left) <= 0) continue;
    shine({surface_->owner(sector.leaving), source, no_index, right, left}, sector.price);
  }
}

} // namespace cairn::meshes
