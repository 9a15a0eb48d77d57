/// From the arguments to a world with its plugins.
export module cairn.tool.opened_world;

import cairn;
import cairn.formats;
import cairn.formats.opening;
import cairn.std.hosted;
import cairn.tool;

export namespace cairn::tool {

Vec3 parse_point(std::string_view text, std::string_view option) {
  std::vector<double> coordinates;
  for (const std::string_view part : split(text, ','))
    coordinates.push_back(parse_number(part).value_or(infinity));
  const bool shaped = coordinates.size() == 2 || coordinates.size() == 3;
  coordinates.resize(3);
  const Vec3 point{coordinates[0], coordinates[1], coordinates[2]};
  if (!shaped || !in_range(point))
    throw BadInput{formatted("--{} must be X,Y or X,Y,Z in finite numbers, not {}", option, in_quotes(text))};
  return point;
}

Tags tag_numbered(std::string_view text) {
  for (std::size_t tag = 0; tag < tag_count; ++tag)
    if (parse_number(text) == static_cast<double>(tag + 1)) return static_cast<Tags>(1U << tag);
  throw BadInput{formatted("a tag must be a whole number from 1 to {}, not {}", tag_count, in_quotes(text))};
}

Filter filter_for(const Arguments& arguments) {
  Filter filter;
  for (const std::string& tag : arguments.excluded_tags) filter.exclude(tag_numbered(tag));
  for (const std::string& entry : arguments.weighed_tags) {
    const std::vector<std::string_view> sides = split(entry, '=');
    const std::optional<double> factor = sides.size() == 2 ? parse_number(sides[1]) : std::nullopt;
    if (!factor) throw BadInput{"--weigh must be TAG=FACTOR, not " + in_quotes(entry)};
    require(filter.weigh(tag_numbered(sides[0]), *factor));
  }
  return filter;
}

/// Notices go to standard error.
class ErrorLog final : public Log {
public:
  void write(std::string_view line) override { std::cerr << "cairn: " << line << '\n'; }
};

ErrorLog error_log;

/// Of queries or a level.
Document read_file(const Registry& registry, const std::filesystem::path& file, const Arguments& arguments) {
  FileLog log(file.string(), &error_log);
  WorldOptions options = arguments.opening.world;
  options.plugins.host.log = &log;
  return value_of(read_document(registry, file, options));
}

Document read_world(const Registry& registry, const Arguments& arguments) {
  FileLog log(arguments.world.string(), &error_log);
  return value_of(read_document(registry, arguments.world, options_for_reading(arguments.opening, log)));
}

/// A world with the file that it came from.
class ToolWorld final : public LoadedWorld {
public:
  /// `document` must outlive this.
  ToolWorld(const Registry& registry, const Document& document, const Arguments& arguments,
            Memory memory = {})
      : log_(arguments.world.string(), &error_log), document_(document), threads_(arguments.threads) {
    LoadedWorld::operator=(open_world(registry, name(), document, arguments.opening, {memory, &log_}));
  }

  ToolWorld(const ToolWorld&) = delete;
  ToolWorld& operator=(const ToolWorld&) = delete;

  [[nodiscard]] const std::string& name() const { return log_.name(); }
  [[nodiscard]] std::size_t threads() const { return threads_; }
  [[nodiscard]] const Document& document() const { return document_; }

  /// As an argument gives it.
  [[nodiscard]] std::string point_text(Vec3 point) const {
    return number_text(point.x) + ',' + number_text(point.y) +
           (three_dimensional() ? ',' + number_text(point.z) : "");
  }

  void require_positions(std::string_view purpose) const {
    if (!positioned())
      fail(formatted("it has no coordinates, which {} needs; put a .co file beside it", purpose));
  }

  /// A row's end in a map means a cell, which must be free.
  [[nodiscard]] End end_for_row(const End& end) const {
    if (end.kind == End::Kind::node) return end;
    require_positions("a scenario of positions");
    if (mesh() != nullptr && frame().of_cells) return end_at(end.point + Vec3{0.5, 0.5});
    return graph() != nullptr && std::holds_alternative<GridData>(document_)
               ? End::near_node(frame().to_world(end.point), 0)
               : end_at(end.point);
  }

  [[noreturn]] void fail(std::string_view cause) const { throw BadInput{formatted("{}: {}", name(), cause)}; }

private:
  FileLog log_;
  const Document& document_;
  std::size_t threads_;
};

} // namespace cairn::tool
