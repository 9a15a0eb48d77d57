// Routes on a grid, and following them.
module cairn.grid;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

std::size_t node_nearest(const Course::Bend& place) {
  return static_cast<std::size_t>(std::floor(place.mark + 0.5));
}

Box box_of_cell(Cell cell) { return {centre_of(cell), centre_of(cell)}; }

} // namespace

bool Grid::is_clear(std::span<const Vec3> line, const Filter* filter) const {
  for (std::size_t at = 1; at < line.size(); ++at)
    if (!cairn::line_of_sight(*this, line[at - 1], line[at], filter)) return false;
  return true;
}

/// A route that has not grown dearer can only be beaten by way of an area opened or cheapened since.
bool Grid::still_shortest(Route& route, const Filter* filter, Vector<Arc>& /*scratch*/) const {
  const double cost = cost_via(route.nodes, filter);
  if (cost > route.cost) return false;
  route.cost = cost;
  return is_unbeaten({route.key.start, route.key.goal, std::nullopt, filter}, cost, route.version);
}

/// A way that takes links leads to one, and on from one.
double Grid::least_cost_by_links(const OpenDistance& open, const Box& from, const Box& to) const {
  if (links_.size() > DistanceBound::max_shortcuts) return 0;
  double to_link = infinity;
  double from_link = infinity;
  links_.for_each([&](LinkId /*id*/, const GridLink& link) {
    for (const Cell end : {link.from, link.to}) {
      to_link = std::min(to_link, open.across(from.gap_to(box_of_cell(end))) + link.plain_cost());
      from_link = std::min(from_link, open.across(to.gap_to(box_of_cell(end))));
    }
  });
  return to_link + from_link;
}

double Grid::least_cost_with_shortcuts(Cell from, Cell to) const {
  const OpenDistance open(rules_.diagonal, rules_.diagonal_cost);
  const double by_cheap_cells = savings_ == 0 ? infinity
                                              : open.across(cheap_bounds_.gap_to(box_of_cell(from))) +
                                                    open.across(cheap_bounds_.gap_to(box_of_cell(to)));
  return std::min(by_cheap_cells, least_cost_by_links(open, box_of_cell(from), box_of_cell(to))) - savings();
}

double Grid::least_cost_by_way_of(const Change& change, const PathEnds& ends) const {
  const OpenDistance open(rules_.diagonal, rules_.diagonal_cost, least_cost());
  const auto between = [&](const Box& from, const Box& to) {
    return std::min(open.across(from.gap_to(to)), least_cost_by_links(open, from, to));
  };
  const Box start{ends.start.point, ends.start.point};
  if (change.kind == Change::Kind::arc)
    return between(start, box_of_cell(cell_of(change.from))) + change.cost +
           between(box_of_cell(cell_of(change.to)), ends.goal_bounds());
  const Box region = change.felt_under(ends.filter).region;
  return between(start, region) + between(region, ends.goal_bounds());
}

void Grid::depart(const Walker& walker, Request& request) const {
  const std::optional<Cell> cell = cell_under(*this, walker.position, walker.filter);
  request.start = End::near(walker.position);
  request.from_blocked = cell && moves_from(*cell, walker.filter) != 0;
}

/// It skips the centres of the first and last cells where it can, so that no replan turns an agent back.
void Grid::lay_course(const Walker& walker, const Request& /*request*/, const RouteKey& /*ends*/,
                      const Path& path, Vec3 target) const {
  Course& course = walker.course;
  course.nodes.assign(path.nodes.begin(), path.nodes.end());
  const std::span<const NodeId> nodes = course.nodes;
  const std::size_t last = nodes.size() - 1;
  const auto centre = [&](std::size_t at) { return centre_of(cell_of(nodes[at])); };
  const bool ends_in_cell = cell_under(*this, target, walker.filter) == cell_of(nodes.back());
  Vec3 end = ends_in_cell ? Vec3{target.x, target.y} : centre(last);
  if (walker.radius > 0) {
    const Stance beside = cast({centre(last), walker.filter, walker.radius}, {end.x, centre(last).y}).end;
    end = cast(beside, {beside.point.x, end.y}).end.point;
  }
  course.line.push_back({walker.position, 0});
  course.costs.push_back(0);
  for (std::size_t at = 0; at <= last; ++at) {
    if (at > 0)
      course.costs.push_back(course.costs.back() + cost_via(nodes.subspan(at - 1, 2), walker.filter));
    const LinkId link = at > 0 ? link_between(nodes[at - 1], nodes[at], walker.filter) : 0;
    if (link != 0) {
      if (course.line.back().point != centre(at - 1))
        course.line.push_back({centre(at - 1), static_cast<double>(at - 1)});
      course.line.push_back({centre(at), static_cast<double>(at), 0, {Leg::Kind::link, link}});
      continue;
    }
    if (at < last && link_between(nodes[at], nodes[at + 1], walker.filter) != 0) continue;
    bool needed = false;
    if (at == 0 || at == last)
      needed =
          !has_room(course.line.back().point, at == last ? end : centre(1), walker.filter, walker.radius);
    else
      needed = centre(at) - centre(at - 1) != centre(at + 1) - centre(at) ||
               (at == 1 && walker.position != centre(0)) || (at + 1 == last && end != centre(last));
    if (needed && centre(at) != course.line.back().point)
      course.line.push_back({centre(at), static_cast<double>(at)});
  }
  course.line.push_back({end, static_cast<double>(last)});
}

bool Grid::is_as_planned(const Walker& walker, double until) const {
  const Course& course = walker.course;
  const std::size_t last = node_nearest(course.at(until, course.bend_after(until)));
  for (std::size_t at = node_nearest(course.here()); at < last; ++at)
    if (!course.was_to_cost(at + 1, cost_via(std::span(course.nodes).subspan(at, 2), walker.filter)))
      return false;
  return true;
}

WayAhead Grid::way_ahead(const Course& course) const {
  const std::size_t first = node_nearest(course.here());
  return {{centre_of(cell_of(course.nodes[first])), course.nodes[first]},
          course.cost_from(static_cast<double>(first))};
}

} // namespace cairn
