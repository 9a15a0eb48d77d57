// `cairn path`.
#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

import cairn;
import cairn.formats;
import cairn.tool;
import cairn.tool.opened_world;
import cairn.tool.picture;
import cairn.tool.runner;

namespace cairn::tool {
namespace {

using Json = nlohmann::ordered_json;

End end_for(const EndArgument& given, std::string_view option, const OpenedWorld& world, bool snap) {
  if (given.node) {
    const bool exists = world.grid() != nullptr
                            ? *given.node < world.grid()->cell_count()
                            : world.graph() != nullptr && world.graph()->contains(*given.node);
    if (!exists) world.fail(std::format("there is no node {} for --{}-node", *given.node, option));
    return End::node(*given.node);
  }
  if (given.point.empty()) throw BadInput{std::format("give --{0} X,Y or --{0}-node ID", option)};
  world.require_positions(std::format("--{}", option));
  const Vec3 point = parse_point(given.point, option);
  return snap && world.graph() == nullptr ? End::near(point) : End::at(point);
}

double length_of(const Vector<Vec3>& points) {
  double sum = 0;
  for (std::size_t at = 1; at < points.size(); ++at) sum += distance(points[at - 1], points[at]);
  return sum;
}

Json path_as_json(Status status, const Path& path, const OpenedWorld& world) {
  Json points = Json::array();
  for (const Vec3 point : path.points)
    points.push_back(world.three_dimensional() ? Json{point.x, point.y, point.z} : Json{point.x, point.y});
  Json answer{{"status", describe(status).name},
              {"cost", has_path(status) ? Json(path.cost) : Json()},
              {"points", points},
              {"expanded", path.expanded},
              {"length", length_of(path.points)},
              {"approximate", path.approximate}};
  if (world.graph() != nullptr) answer["nodes"] = path.nodes;
  return answer;
}

void print_path(Status status, const Path& path, const OpenedWorld& world) {
  std::cout << std::format("{}: {}\n", describe(status).name, describe(status).text);
  if (!has_path(status)) return;
  std::cout << std::format("cost {}, length {}, {} points, {} nodes expanded\n", number_text(path.cost),
                           number_text(length_of(path.points)), path.points.size(), path.expanded);
  if (!world.positioned()) {
    for (const NodeId node : path.nodes) std::cout << "node " << node << '\n';
    return;
  }
  for (const Vec3 point : path.points)
    std::cout << number_text(point.x) << ',' << number_text(point.y)
              << (world.three_dimensional() ? "," + number_text(point.z) : "") << '\n';
}

} // namespace

ExitStatus find_path(const Registry& registry, const Arguments& arguments) {
  const Document document = value_of(read_document(registry, arguments.world));
  const OpenedWorld world(registry, document, arguments);
  Navigator& navigator = world.navigator();
  const PluginArgument smoothing(arguments.smoothing);
  const Owned<Smoother> smoother = value_of(navigator.make_smoother(smoothing.name, smoothing.options()));
  const Request request{.start = end_for(arguments.from, "from", world, arguments.snap),
                        .goal = end_for(arguments.to, "to", world, arguments.snap),
                        .smoother = smoothing.name.empty() ? nullptr : smoother.get(),
                        .partial = arguments.partial,
                        .any_angle = arguments.any_angle};

  // One query does not repay preprocessing, unless a plugin that lives by it was asked for.
  if (navigator.plugin_in_use(Search::interface_name) != "auto") prepare_world(world);
  Path path;
  const Status status = navigator.find(request, path);
  if (!arguments.svg.empty()) {
    Picture picture(world, path.points);
    picture.draw_path(path.points);
    picture.save(arguments.svg);
  }
  if (arguments.json)
    std::cout << path_as_json(status, path, world) << '\n';
  else
    print_path(status, path, world);
  return has_path(status) && status != Status::partial ? exit_success : exit_no_path;
}

} // namespace cairn::tool
