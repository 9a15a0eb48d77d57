/// Levels for the tests of zones, and an oracle that shares no code with the scan.
module;
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

export module cairn.testing.levels;

import cairn;
import cairn.testing;

export namespace cairn::testing {

/// It tries every triangle over the squares that a ray touches, by Cramer's rule.
class LevelModel final : public Raycaster {
public:
  std::vector<Vec3> corners;
  /// As most physics engines do.
  bool ignores_backs = false;

  void add_triangle(Vec3 a, Vec3 b, Vec3 c) {
    Box box = box_around(a, b);
    box.include(c);
    for_each_square(box, [&](Square square) { squares_[square].push_back(corners.size()); });
    corners.insert(corners.end(), {a, b, c});
  }

  /// Its front is where `along` turns anticlockwise to `across`.
  void add_quad(Vec3 corner, Vec3 along, Vec3 across) {
    add_triangle(corner, corner + along, corner + along + across);
    add_triangle(corner, corner + along + across, corner + across);
  }

  void add_floor(double x, double y, double z, double width, double length) {
    add_quad({x, y, z}, {width, 0, 0}, {0, length, 0});
  }

  void add_block(Vec3 low, Vec3 size, double turn = 0) {
    const Vec3 x = Vec3{std::cos(turn), std::sin(turn)} * size.x;
    const Vec3 y = Vec3{-std::sin(turn), std::cos(turn)} * size.y;
    const Vec3 z{0, 0, size.z};
    add_quad(low, y, x);
    add_quad(low, x, z);
    add_quad(low, z, y);
    add_quad(low + z, x, y);
    add_quad(low + y, z, x);
    add_quad(low + x, y, z);
  }

  [[nodiscard]] ScanHit first_hit(Vec3 from, Vec3 to) const {
    ScanHit hit;
    double nearest = infinity;
    for_each_square(box_around(from, to), [&](Square square) {
      const auto found = squares_.find(square);
      if (found == squares_.end()) return;
      for (const std::size_t at : found->second) {
        const Vec3 u = corners[at + 1] - corners[at];
        const Vec3 v = corners[at + 2] - corners[at];
        const Vec3 back = from - to;
        const Vec3 offset = from - corners[at];
        const double whole = volume(u, v, back);
        if (std::abs(whole) < 1e-14 || (ignores_backs && whole < 0)) continue;
        const double s = volume(offset, v, back) / whole;
        const double t = volume(u, offset, back) / whole;
        const double part = volume(u, v, offset) / whole;
        if (std::min({s, t, 1 - s - t, part, 1 - part}) < -1e-10 || part >= nearest) continue;
        nearest = part;
        hit = {true,
               mix(from, to, part),
               {volume(u, v, {1, 0, 0}), volume(u, v, {0, 1, 0}), volume(u, v, {0, 0, 1})}};
      }
    });
    return hit;
  }

  void cast(std::span<const ScanRay> rays, std::span<ScanHit> hits) override {
    for (std::size_t at = 0; at < rays.size(); ++at) hits[at] = first_hit(rays[at].from, rays[at].to);
  }

  /// Whether there is ground within a step of its height on both sides, less than the greatest gap apart.
  [[nodiscard]] bool is_over_gap(Vec3 point, const ScanSettings& rules) const {
    const auto to_bank = [&](Vec3 way) {
      for (int pace = 1; pace < 110; ++pace) {
        const Vec3 place = point + way * (rules.max_gap * pace / 100);
        if (first_hit(place + Vec3{0, 0, rules.max_step}, place - Vec3{0, 0, rules.max_step}).hit)
          return pace;
      }
      return 110;
    };
    return std::ranges::any_of(std::initializer_list<Vec3>{{1, 0}, {0, 1}, {1, 1}, {1, -1}},
                               [&](Vec3 way) { return to_bank(unit(way)) + to_bank(unit(way) * -1) < 110; });
  }

  /// Why nobody can stand there; empty if one can.
  [[nodiscard]] std::string fault_at(Vec3 point, const ScanSettings& rules) const {
    const ScanHit ground = first_hit(point + Vec3{0, 0, 0.02}, point - Vec3{0, 0, 0.02});
    if (!ground.hit || std::abs(ground.point.z - point.z) > 1e-6)
      return is_over_gap(point, rules) ? "" : "it is not on the ground";
    if (std::abs(unit(ground.normal).z) < std::cos((rules.max_slope + 0.1) * pi / 180))
      return "it is too steep";
    return first_hit(point + Vec3{0, 0, 0.02}, point + Vec3{0, 0, rules.headroom - 0.02}).hit
               ? "it has no headroom"
               : "";
  }

  /// Why nobody can go straight from one to the other; empty if one can. It walks there in small paces.
  [[nodiscard]] std::string fault_between(Vec3 from, Vec3 to, const ScanSettings& rules) const {
    for (const double height :
         {rules.max_step + rules.headroom / 256, 0.6, 0.8, 1.0, 1.3, 1.5, rules.headroom * 255 / 256})
      if (first_hit(from + Vec3{0, 0, height}, to + Vec3{0, 0, height}).hit)
        return "it passes through geometry";
    const double run = std::hypot(to.x - from.x, to.y - from.y);
    const int paces = static_cast<int>(std::ceil(run / 0.05));
    double z = from.z;
    double in_the_air = 0;
    double last_step = infinity;
    const auto floats = [&](Vec3 end) {
      return !first_hit(end + Vec3{0, 0, 0.02}, end - Vec3{0, 0, 0.02}).hit;
    };
    const bool along_gap = floats(from) && floats(to);
    for (int pace = 1; pace <= paces; ++pace) {
      const Vec3 point = mix(from, to, static_cast<double>(pace) / paces);
      // The scan probes every tenth of a unit at best, so a step may have that much slope on top.
      const double reach = rules.max_step + 0.15 * std::tan(rules.max_slope * pi / 180);
      const ScanHit ground = first_hit({point.x, point.y, z + reach}, {point.x, point.y, z - reach});
      const bool beside_bank = !ground.hit && along_gap && is_over_gap({point.x, point.y, z}, rules);
      in_the_air = ground.hit || beside_bank ? 0 : in_the_air + run / paces;
      if (in_the_air > rules.max_gap + 0.05) return "it crosses a hole or a ledge";
      z = ground.hit ? ground.point.z : z;
      // The last step may go over a dip.
      if (run * (paces - pace) / paces <= rules.max_gap + 0.05)
        last_step = std::min(last_step, std::abs(z - to.z));
    }
    return last_step <= rules.max_step ? "" : "it ends on another storey";
  }

  /// One line for each node or link of a scan that breaks the rules.
  [[nodiscard]] std::vector<std::string> faults_of(const ZoneScan& scan, const ScanSettings& rules) const {
    std::vector<std::string> faults;
    const auto note = [&](Vec3 place, const std::string& fault) {
      if (!fault.empty()) faults.push_back(text_of(place) + ": " + fault);
    };
    std::vector<int> degrees(scan.nodes().size());
    for (const NodePair link : scan.edges()) {
      const Vec3 from = scan.nodes()[link.first].position;
      const Vec3 to = scan.nodes()[link.second].position;
      if (const std::string fault = fault_between(from, to, rules); !fault.empty())
        note(from, "to " + text_of(to) + ", " + fault);
      ++degrees[link.first];
      ++degrees[link.second];
    }
    for (std::size_t node = 0; node < degrees.size(); ++node)
      note(scan.nodes()[node].position,
           degrees[node] == 0 ? "it is isolated" : fault_at(scan.nodes()[node].position, rules));
    return faults;
  }

private:
  using Square = std::pair<long, long>;

  static std::string text_of(Vec3 point) {
    return number_text(point.x) + ',' + number_text(point.y) + ',' + number_text(point.z);
  }

  static double volume(Vec3 a, Vec3 b, Vec3 c) {
    return a.x * (b.y * c.z - b.z * c.y) - a.y * (b.x * c.z - b.z * c.x) + a.z * (b.x * c.y - b.y * c.x);
  }

  template <class Visit>
  static void for_each_square(const Box& box, Visit visit) {
    for (long x = std::lround(box.low.x - 1e-6); x <= std::lround(box.high.x + 1e-6); ++x)
      for (long y = std::lround(box.low.y - 1e-6); y <= std::lround(box.high.y + 1e-6); ++y)
        visit(Square{x, y});
  }

  std::map<Square, std::vector<std::size_t>> squares_;
};

/// With the built-in raycaster, unless another is given.
Owned<ZoneScan> scan_of(const LevelModel& level, const ScanSettings& settings,
                        Raycaster* raycaster = nullptr) {
  const Owned<Raycaster> built_in = must(make_level_raycaster(level.corners));
  Owned<ZoneScan> scan = must(ZoneScan::create(settings));
  must(scan->step(raycaster != nullptr ? *raycaster : *built_in));
  return scan;
}

/// A graph with its surface, and its latest path.
struct TestZone {
  Owned<WaypointNavigator> navigator = must(WaypointNavigator::create(registry_under_test()));
  WaypointGraph& graph = navigator->graph();
  ZoneSurface surface;
  Path path;

  TestZone() = default;

  explicit TestZone(const ZoneScan& scan) {
    must(scan.add_to(graph));
    must(surface.price_walls(graph));
  }

  Status find(Vec3 from, Vec3 to, const WaypointStyle& style = {}) {
    const Status status = navigator->find(surface.request(from, to), path);
    Vector<Vec3> scratch;
    return has_path(status) ? surface.write_waypoints(path, style, scratch) : status;
  }

  bool joins(Vec3 from, Vec3 to) {
    return find(from, to) == Status::success && std::abs(path.entry.z - from.z) < 0.3 &&
           std::abs(path.exit.z - to.z) < 0.3;
  }
};

} // namespace cairn::testing
