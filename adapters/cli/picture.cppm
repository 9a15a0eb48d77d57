/// Worlds and paths as SVG. Only numbers go into it.
export module cairn.tool.picture;

import cairn;
import cairn.formats;
import cairn.std.hosted;
import cairn.tool;
import cairn.tool.opened_world;

export namespace cairn::tool {

class Picture {
public:
  /// The picture also takes in the `extra` points. Like all that it is given, they are not in the file's
  /// frame.
  explicit Picture(const ToolWorld& world, std::span<const Vec3> extra = {}) : y_up_(world.frame().y_up) {
    world.require_positions("a picture");
    for (const Vec3 point : extra) bounds_.include(point);
    if (world.grid() != nullptr) draw_grid(*world.grid());
    if (world.graph() != nullptr) draw_graph(*world.graph());
    if (world.mesh() != nullptr) draw_mesh(*world.mesh());
  }

  void draw_path(std::span<const Vec3> points, std::span<const PathLink> links = {}, double width = 4) {
    if (points.empty()) return;
    std::size_t first = 0;
    for (const PathLink& link : links) {
      stroke(line_through(points.subspan(first, link.index + 1 - first)), path_colour, width);
      dash(points[link.index], points[link.index + 1], "crossing", path_colour, width);
      first = link.index + 1;
    }
    stroke(line_through(points.subspan(first)), path_colour, width);
    disc(points.front(), 1.8 * width, start_colour);
    disc(points.back(), 1.8 * width, goal_colour);
  }

  /// One that an agent knows of is solid, and any other only dashed.
  void draw_obstacle(std::span<const Vec3> outline, bool known) {
    body_ += formatted(R"(<path class="{}" {} stroke-width="2" d="{}Z"/>)"
                       "\n",
                       known ? "known" : "unknown",
                       known ? R"(fill="#56b4e9" stroke="#0072b2")"
                             : R"(fill="none" stroke="#6b665c" stroke-dasharray="5 5")",
                       line_through(outline));
  }

  void save(const std::filesystem::path& file) const {
    std::ofstream stream(file, std::ios::binary);
    stream << formatted(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
        R"(stroke-linecap="round" stroke-linejoin="round">)"
        "\n"
        R"(<rect width="100%" height="100%" fill="#fbfaf7"/>)"
        "\n{2}</svg>\n",
        size_.x, size_.y, body_);
    stream.close();
    if (!stream) throw BadInput{file.string() + ": cannot be written"};
  }

private:
  // From Okabe and Ito's palette, which colour-blind readers can tell apart.
  static constexpr std::string_view path_colour = "#d55e00";
  static constexpr std::string_view start_colour = "#009e73";
  static constexpr std::string_view goal_colour = "#0072b2";
  static constexpr std::string_view link_colour = "#cc79a7";
  static constexpr double longest_side = 1000;
  static constexpr double margin = 24;

  /// Viewers refuse much longer attributes.
  static constexpr std::size_t longest_attribute = 100'000;

  /// Fits the bounds to the page.
  void frame() {
    if (bounds_.empty()) bounds_.include({});
    const Vec3 extent = bounds_.high - bounds_.low;
    scale_ = std::max(extent.x, extent.y) > 0 ? longest_side / std::max(extent.x, extent.y) : 1;
    size_ = extent * scale_ + Vec3{2 * margin, 2 * margin};
  }

  [[nodiscard]] Vec3 on_page(Vec3 point) const {
    const Vec3 placed = (point - bounds_.low) * scale_ + Vec3{margin, margin};
    return {placed.x, y_up_ ? size_.y - placed.y : placed.y};
  }

  [[nodiscard]] std::string line_through(std::span<const Vec3> points) const {
    std::string commands;
    for (const Vec3 point : points)
      commands +=
          formatted("{}{:.1f} {:.1f}", commands.empty() ? 'M' : 'L', on_page(point).x, on_page(point).y);
    return commands;
  }

  void stroke(std::string_view commands, std::string_view colour, double width) {
    body_ += formatted(R"(<path fill="none" stroke="{}" stroke-width="{:.2f}" d="{}"/>)"
                       "\n",
                       colour, width, commands);
  }

  void dash(Vec3 from, Vec3 to, std::string_view role, std::string_view colour, double width) {
    body_ += formatted(
        R"(<path class="{}" fill="none" stroke="{}" stroke-width="{:.2f}" stroke-dasharray="3 9" d="{}"/>)"
        "\n",
        role, colour, width, line_through({{from, to}}));
  }

  /// It has a dot wherever it can be entered.
  void draw_link(Vec3 from, Vec3 to, bool two_way) {
    constexpr double width = 3;
    dash(from, to, "link", link_colour, width);
    disc(from, 2 * width, link_colour);
    if (two_way) disc(to, 2 * width, link_colour);
  }

  void disc(Vec3 centre, double radius, std::string_view colour) {
    body_ += formatted(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}"/>)"
                       "\n",
                       on_page(centre).x, on_page(centre).y, radius, colour);
  }

  void fill(std::string_view commands, std::string_view colour) {
    body_ += formatted(R"(<path shape-rendering="crispEdges" fill="{}" d="{}"/>)"
                       "\n",
                       colour, commands);
  }

  void draw_grid(const Grid& grid) {
    const auto rectangle = [&](double left, double right, double low, double high) {
      return line_through({{{left - 0.5, low - 0.5},
                            {right - 0.5, low - 0.5},
                            {right - 0.5, high - 0.5},
                            {left - 0.5, high - 0.5}}}) +
             'Z';
    };
    bounds_.include({-0.5, -0.5});
    bounds_.include({grid.width() - 0.5, grid.height() - 0.5});
    frame();
    fill(rectangle(0, grid.width(), 0, grid.height()), "#4a4740");
    std::string free;
    for (int y = 0; y < grid.height(); ++y) {
      for (const RunLabels::Run& run : grid.labels().row(y)) free += rectangle(run.begin, run.end, y, y + 1);
      if (free.size() > longest_attribute || y + 1 == grid.height()) fill(std::exchange(free, {}), "#f1eee6");
    }
    grid.links().for_each([&](LinkId /*id*/, const GridLink& link) {
      draw_link(centre_of(link.from), centre_of(link.to), link.two_way);
    });
  }

  void draw_mesh(const Mesh& mesh) {
    mesh.for_each_edge([&](Vec3 from, Vec3 /*to*/, bool /*wall*/) { bounds_.include(from); });
    frame();
    const double width = std::clamp(60 / std::sqrt(static_cast<double>(mesh.polygon_count()) + 1), 0.5, 2.0);
    std::string commands;
    mesh.for_each_polygon([&](std::span<const Vec3> corners) {
      commands += line_through(corners) + 'Z';
      if (commands.size() > longest_attribute) fill(std::exchange(commands, {}), "#e6e1d3");
    });
    fill(std::exchange(commands, {}), "#e6e1d3");
    for (const bool walls : {false, true}) {
      const auto flush = [&] {
        stroke(std::exchange(commands, {}), walls ? "#4a4740" : "#c4bead", walls ? width : width / 2);
      };
      mesh.for_each_edge([&](Vec3 from, Vec3 to, bool wall) {
        if (wall == walls) commands += line_through({{from, to}});
        if (commands.size() > longest_attribute) flush();
      });
      flush();
    }
    for (const Passage& passage : mesh.passages())
      draw_link(mesh.point_of(passage.from), mesh.point_of(passage.to), false);
  }

  /// A one-way edge gets an arrow head.
  void draw_graph(const WaypointGraph& graph) {
    for_each_node(graph.graph(), [&](NodeId node) { bounds_.include(graph.position(node)); });
    frame();
    const double width = std::clamp(20 / std::sqrt(static_cast<double>(graph.node_count()) + 1), 0.3, 2.5);
    std::string edges;
    for_each_node(graph.graph(), [&](NodeId node) {
      for (const Arc& arc : graph.arcs_from(node)) {
        const bool two_way = cheapest_cost(graph.arcs_from(arc.target), node) < infinity;
        if (two_way && arc.target <= node) continue;
        const Vec3 from = graph.position(node);
        const Vec3 to = graph.position(arc.target);
        edges += line_through({{from, to}});
        const Vec3 back = unit(from - to) * (4 * width / scale_);
        const Vec3 side{-back.y * 0.6, back.x * 0.6};
        const Vec3 tip = mix(from, to, 0.6);
        if (!two_way) edges += line_through({{tip + back + side, tip, tip + back - side}});
      }

      if (edges.size() > longest_attribute) stroke(std::exchange(edges, {}), "#b5b0a6", width);
    });
    stroke(edges, "#b5b0a6", width);
    constexpr std::size_t most_dots = 2000;
    if (graph.node_count() <= most_dots)
      for_each_node(graph.graph(), [&](NodeId node) { disc(graph.position(node), 1.6 * width, "#6b665c"); });
  }

  bool y_up_;
  Box bounds_;
  double scale_ = 1;
  Vec3 size_;
  std::string body_;
};

} // namespace cairn::tool
