// Calls on scans and zones.
#include <algorithm>

#include "session.hpp"

namespace cairn::fuzz {
namespace {

constexpr std::uint64_t rays_at_once = 2000;

/// Mostly level ground at z = 0.
cairn_scan_hit hit_of(Session& s, const cairn_scan_ray& ray, bool honest) {
  if (!honest) return {s.flag(), s.flag() ? s.point() : ray.to, s.point()};
  return {ray.from.z > 0 && ray.to.z <= 0, {ray.from.x, ray.from.y, 0}, {0, 0, 1}};
}

void cast_rays(void* user, const cairn_scan_ray* rays, cairn_scan_hit* hits, std::size_t count) {
  Session& s = session_of(user);
  const std::size_t odd_one = s.one_in(4) ? s.below(256) : count;
  for (std::size_t at = 0; at < count; ++at) hits[at] = hit_of(s, rays[at], at != odd_one);
}

void create_scan(Session& s) {
  cairn_scan_options options = cairn_scan_defaults();
  options.width = options.length = 4;
  const std::vector<cairn_vec3> corners =
      s.list(3 * s.below(4), [&] { return cairn_vec3{s.number(), s.number(), s.number() / 4}; });
  if (!corners.empty()) options = cairn_scan_fit_level(options, corners.data(), corners.size());
  for (double* option :
       {&options.origin.x, &options.origin.z, &options.width, &options.length, &options.height,
        &options.spacing, &options.max_slope, &options.max_step, &options.headroom, &options.max_gap})
    if (s.one_in(8)) *option = s.number();
  options.two_sided = s.flag();
  if (corners.empty())
    s.ok(cairn_scan_create(s.context, &options, s.one_in(4) ? nullptr : cast_rays, &s, s.scan.renewed()));
  else
    s.ok(cairn_scan_create_for_level(s.context, s.or_null(&options), s.or_null(corners.data()),
                                     corners.size(), s.scan.renewed()));
}

void step_scan(Session& s) {
  const double progress = cairn_scan_progress(s.scan);
  const std::uint64_t cast = cairn_scan_rays_cast(s.scan);
  const std::uint64_t budget = s.one_in(4) ? s.below(32) : rays_at_once;
  if (!s.ok(cairn_scan_step(s.scan, budget))) return;
  require(cairn_scan_progress(s.scan) >= progress && cairn_scan_progress(s.scan) <= 1,
          "progress never falls");
  require(cairn_scan_rays_cast(s.scan) - cast <= budget, "a scan keeps to its budget");
}

void answer_rays(Session& s) {
  const cairn_scan_ray* rays = nullptr;
  std::size_t count = 0;
  if (!s.ok(cairn_scan_rays(s.scan, s.or_null(&rays), &count))) return;
  std::vector<cairn_scan_hit> hits(std::min<std::size_t>(count, s.flag() ? rays_at_once : s.below(8)));
  cast_rays(&s, rays, hits.data(), hits.size());
  if (s.one_in(16)) hits.emplace_back();
  s.ok(cairn_scan_answer(s.scan, s.or_null(hits.data()), hits.size()));
}

cairn_wall_options walls(Session& s) {
  cairn_wall_options made = cairn_wall_defaults();
  s.vary(made.penalty);
  s.vary(made.distance);
  return made;
}

void create_zone(Session& s) {
  const cairn_wall_options options = walls(s);
  s.ok(cairn_zone_create(s.world(), s.or_null(&options), s.zone.renewed()));
  if (s.scan == nullptr) create_scan(s);
}

void find_in_zone(Session& s) {
  cairn_request request = s.one_in(4) ? s.request() : cairn_zone_request(s.zone, s.point(), s.point());
  if (s.one_in(4)) request.smoother = s.smoother;
  cairn_waypoint_options waypoints = cairn_waypoint_defaults();
  s.vary(waypoints.spacing);
  waypoints.simplify = s.flag();
  cairn_path path{};
  double length = 0;
  check_path(cairn_zone_find(s.zone, s.or_null(&request), s.or_null(&waypoints), &path, s.or_null(&length)),
             path);
  require(length >= 0, "a length is a number");
}

constexpr Call on_zones[] = {
    create_zone,
    create_scan,
    step_scan,
    step_scan,
    answer_rays,
    find_in_zone,
    find_in_zone,
    [](Session& s) { s.ok(cairn_scan_add_to(s.scan, s.world(), nullptr)); },
    [](Session& s) { s.ok(cairn_zone_set_walls(s.zone, walls(s))); },
};

} // namespace

std::span<const Call> zone_calls() { return on_zones; }

} // namespace cairn::fuzz
