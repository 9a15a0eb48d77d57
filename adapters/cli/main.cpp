// Parses the command line, and runs the command that it names.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <iostream>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <vector>

import cairn;
import cairn.formats;
import cairn.formats.opening;
import cairn.loader;
import cairn.tool;

using namespace cairn;
using namespace cairn::tool;

namespace {

using Command = ExitStatus (*)(const Registry&, const Arguments&);

class CommandLine {
public:
  CommandLine() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", CAIRN_VERSION);
    add_plugin_option(app_);
    app_.footer("A plugin is given as NAME or NAME:OPTION=VALUE,...; `cairn plugins` lists them.\n"
                "Exit status: 0 success; 1 no path, or a wrong cost; 2 bad input.");
    add("plugins", "List the plugins and their options", list_plugins);
    add_world(add("info", "Describe a world", show_info));

    CLI::App& path = add_world(add("path", "Find one path", find_path));
    add_end(path, "from", arguments_.from);
    add_end(path, "to", arguments_.to);
    add_goal_sides(path);
    path.add_option("--smooth", arguments_.smoothing, "The smoothing plugin")->type_name("PLUGIN");
    add_call_options(path, request_options(), Calls::path | Calls::zone_path, arguments_.request);
    add_filter(path);

    add_walk();

    CLI::App& scen = add_world(
        add("scen", "Run a file of queries, or a folder of them, and check their costs", run_scenario));
    scen.add_option("QUERIES", arguments_.queries, "A .scen or .p2p file");
    scen.add_option("--cache", arguments_.baked_folder,
                    "Keep baked worlds here, and bake only what is missing or out of date")
        ->type_name("FOLDER");

    add_world(add("bake", "Save a world with its preprocessing", bake_world))
        .add_option("-o,--output", arguments_.output, "The file to write")
        ->type_name("FILE.cairn")
        ->required();

    CLI::App& compare =
        add_world(add("compare", "Run a file of queries under every fitting plugin", compare_plugins));
    compare.add_option("QUERIES", arguments_.queries, "A .scen or .p2p file");
    add_end(compare, "from", arguments_.from);
    add_end(compare, "to", arguments_.to);
    compare.add_option("--vary", arguments_.vary, "The interface whose plugins are compared")
        ->check(CLI::IsMember({"search", "graph", "spatial", "cache"}))
        ->capture_default_str();
    compare.add_option("--time-limit", arguments_.time_limit, "Seconds after which a plugin is cut short")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    add_scan(add("scan", "Make a zone of a 3D level", scan_level));
    add_serve(add("serve", "Serve the worlds in a folder over HTTP", serve_folder));
  }

  int run(int count, char** words) {
    try {
      app_.parse(count, words);
    } catch (const CLI::Success& help) {
      return app_.exit(help);
    } catch (const CLI::ParseError& error) {
      throw BadInput{std::string(error.what()) + "; see cairn --help"};
    }
    Registry registry = with_builtin_formats(builtin_registry());
    require(add_linked_plugins(registry));
    for (const std::string& file : plugin_files_) require(load_plugin(registry, file));
    const ExitStatus status = command_(registry, arguments_);
    if (!std::cout.flush()) throw BadInput{"the output could not be written"};
    return status;
  }

private:
  CLI::App& add(const std::string& name, const std::string& description, Command command) {
    CLI::App& added = *app_.add_subcommand(name, description);
    added.callback([this, command] { command_ = command; });
    added.add_flag("--json", arguments_.json, "Print one JSON document");
    add_plugin_option(added);
    return added;
  }

  void add_walk() {
    CLI::App& walk =
        add_world(add("walk", "Let an agent find its way, knowing only what it has seen", walk_scene));
    walk.add_option("--from", arguments_.from.point, "A position")->type_name("X,Y[,Z]")->required();
    walk.add_option("--to", arguments_.to.point, "A position")->type_name("X,Y[,Z]")->required();
    add_goal_sides(walk);
    walk.add_option("--within", arguments_.within,
                    std::string(option_named(request_options(), "within")->description));
    add_call_options(walk, agent_options(), Calls::lone_agent, arguments_.agent);
    add_filter(walk);
    CLI::Option* sight = walk.add_option("--sight", arguments_.sight,
                                         "How far it sees on a mesh; by default it knows everything");
    walk.add_option("--cone", arguments_.cone, "It sees only this many degrees, and not through walls")
        ->needs(sight);
    walk.add_option("--smooth", arguments_.smoothing, "The smoothing plugin")->type_name("PLUGIN");
    walk.add_flag("--snap", arguments_.snap, "Leave a blocked start, and go as near to the goal as possible");
  }

  void add_filter(CLI::App& command) {
    add_repeatable(command, "--exclude", "TAG", "Keep off ground with this tag", arguments_.excluded_tags);
    add_repeatable(command, "--weigh", "TAG=FACTOR", "Make ground with this tag dearer",
                   arguments_.weighed_tags);
  }

  void add_goal_sides(CLI::App& command) {
    command
        .add_option("--width", arguments_.width,
                    "On a grid, the goal is a rectangle of so many cells from --to")
        ->check(CLI::Range(1, Grid::max_side));
    command.add_option("--height", arguments_.height, "The same, along y")
        ->check(CLI::Range(1, Grid::max_side));
  }

  /// Each use takes one word, so that the files may follow it.
  static void add_repeatable(CLI::App& command, const std::string& name, const std::string& type,
                             const std::string& description, std::vector<std::string>& values) {
    command.add_option(name)
        ->description(description + "; it may be repeated")
        ->type_name(type)
        ->expected(1)
        ->take_all()
        ->each([&values](const std::string& value) { values.push_back(value); });
  }

  void add_plugin_option(CLI::App& command) {
    add_repeatable(command, "--plugin", "FILE", "Load the plugins in a shared library", plugin_files_);
  }

  static std::string spelling_of(std::string_view name) {
    std::string spelling(name);
    std::replace(spelling.begin(), spelling.end(), '_', '-');
    return spelling;
  }

  template <class Target>
  static void add_call_options(CLI::App& command, std::span<const CallOption<Target>> options, CallSet calls,
                               GivenOptions<Target>& given) {
    for (const CallOption<Target>& option : options) {
      // The world's --radius serves for the query too.
      if ((option.taken_by & calls) == 0 || option.name == "radius") continue;
      const auto keep = [&option, &given](double value) {
        require(option.check(value));
        given.values.emplace_back(&option, value);
      };
      const std::string name = (option.on_by_default ? "!--no-" : "--") + spelling_of(option.name);
      const std::string description =
          (option.on_by_default ? "Turn off: " : "") + std::string(option.description);
      if (option.type == OptionType::flag)
        command.add_flag_function(name, [keep](std::int64_t uses) { keep(uses > 0 ? 1 : 0); }, description);
      else if (option.type == OptionType::number)
        command.add_option_function<double>(name, keep, description);
      else
        command
            .add_option_function<std::uint64_t>(
                name,
                [keep, &option](std::uint64_t count) {
                  keep(std::min(static_cast<double>(count), option.is_limit() ? option.most : infinity));
                },
                description)
            ->check(CLI::NonNegativeNumber);
    }
  }

  void add_open_option(CLI::App& command, const OpenOption& option) {
    CLI::Option* added =
        command.add_option("--" + spelling_of(option.name))
            ->description(std::string(option.description) + (option.repeats ? "; it may be repeated" : ""))
            ->type_name(std::string(option.value_name))
            ->expected(1)
            ->each([this, &option](const std::string& value) {
              arguments_.opening.set(option.name, value);
              arguments_.has_radius = arguments_.has_radius || option.name == "radius";
            });
    if (option.repeats) added->take_all();
  }

  void add_open_options(CLI::App& command, std::initializer_list<std::string_view> names) {
    for (const OpenOption& option : open_options())
      if (std::find(names.begin(), names.end(), option.name) != names.end()) add_open_option(command, option);
  }

  CLI::App& add_world(CLI::App& command) {
    command.add_option("WORLD", arguments_.world, "A graph or a map")->required();
    // The tool keeps no paths, and its --cache is a folder.
    for (const OpenOption& option : open_options())
      if (option.name != "cache") add_open_option(command, option);
    command.add_option("--threads", arguments_.threads, "For preprocessing; by default one for each core")
        ->check(CLI::Range(0, 256));
    command.add_option("--svg", arguments_.svg, "Draw the world, and any path, into this file")
        ->type_name("FILE");
    return command;
  }

  void add_scan(CLI::App& command) {
    ScanArguments& scan = arguments_.scan;
    command.add_option("LEVEL", arguments_.world, "An OBJ file")->required();
    command.add_option("-o,--output", arguments_.output, "The file to write")
        ->type_name("ZONE.json")
        ->required();
    command.add_flag("--timestamp", scan.timestamp, "Write a new file, ZONE_YYYYMMDDHHMMSS.json");
    command.add_option("--up", scan.up, "The level's upward axis")
        ->check(CLI::IsMember({"y", "z"}, CLI::ignore_case))
        ->capture_default_str();
    command.add_option("--origin", scan.origin, "The centre of the box to scan, with Z up")
        ->type_name("X,Y,Z");
    command.add_option("--width", scan.width, "Its size along x; by default it holds the whole level");
    command.add_option("--length", scan.length, "Its size along y");
    command.add_option("--height", scan.height, "Its size along z");
    add_open_options(command, {"max_world_memory"});
    command.option_defaults()->always_capture_default();
    command.add_option("--spacing", scan.settings.spacing, "The distance between nodes");
    command.add_option("--max-slope", scan.settings.max_slope, "The steepest ground, in degrees");
    command.add_option("--max-step", scan.settings.max_step, "The highest step");
    command.add_option("--headroom", scan.settings.headroom, "The free height that a node needs");
    command.add_option("--radius", scan.radius, "Keep only the nodes that are this far from walls");
    command.add_option("--max-gap", scan.settings.max_gap, "The widest hole that a link may cross");
  }

  void add_serve(CLI::App& command) {
    ServeArguments& serve = arguments_.serve;
    command.add_option("FOLDER", arguments_.world, "Where the worlds are, and where saves go")->required();
    command.add_option("--port", serve.port, "0 takes any free one")->capture_default_str();
    command.add_option("--host", serve.host, "The address to listen on; any but loopback needs a token")
        ->capture_default_str();
    command
        .add_option("--token-file", serve.token_file,
                    "Holds the token that requests must bear, as CAIRN_TOKEN may")
        ->type_name("FILE");
    command.add_flag("--read-only", serve.read_only, "Refuse every change, as a replica does");
    command.add_option("--max-connections", serve.max_connections, "1024 by default")
        ->check(CLI::Range(1, 1000000));
    command.add_option("--timeout", serve.timeout, "Seconds in which a request must arrive; 10 by default")
        ->check(CLI::Range(0.05, 3600.0));
    command.add_option("--threads", arguments_.threads, "Requests that are worked on at once")
        ->check(CLI::Range(0, 256));
    add_open_options(command, {"radius", "wall_penalty", "wall_distance", "walls", "walkable", "costs",
                               "waypoints", "levels", "units", "max_world_memory", "headroom", "max_step",
                               "max_slope", "max_drop", "max_jump", "cell_size", "up"});
    command.add_option("--as", serve.levels_as, "Serve the OBJ levels too, as meshes")
        ->check(CLI::IsMember({"mesh"}));
    command
        .add_option("--max-memory", serve.max_memory_mib,
                    "Beyond this, unload the saved worlds that were used longest ago")
        ->type_name("MIB")
        ->check(CLI::Range(1, 1 << 24))
        ->capture_default_str();
  }

  static void add_end(CLI::App& command, const std::string& name, EndArgument& end) {
    CLI::Option* point = command.add_option("--" + name, end.point, "A position")->type_name("X,Y[,Z]");
    command.add_option("--" + name + "-node", end.node, "A node's id")->type_name("ID")->excludes(point);
  }

  CLI::App app_{"Shortest paths for games.", "cairn"};
  Arguments arguments_;
  std::vector<std::string> plugin_files_;
  Command command_ = nullptr;
};

} // namespace

int main(int count, char** words) {
  std::string cause;
  try {
    return CommandLine().run(count, words);
  } catch (const BadInput& error) {
    cause = error.message;
  } catch (const ReadError& error) {
    cause = error.message;
  } catch (const std::bad_alloc&) {
    cause = "there is not enough memory";
  } catch (const std::exception& error) {
    cause = error.what();
  }
  std::cerr << "cairn: " << printable(cause) << '\n';
  return exit_bad_input;
}
