// A saved crowd: its frame, the mark of its world, and the objects that its agents' options point to.
module cairn.agents;

import cairn.avoidance;
import cairn.core;
import cairn.mesh;
import cairn.navigation;
import cairn.registry;
import cairn.smoothing;
import cairn.std;

namespace cairn {
namespace {

constexpr StoredFormat saved_crowd{
    "saved crowd", {0x89, 'C', 'R', 'O', 'W', 'D', '\r', '\n'}, Crowd::format_version};

/// Of all that a world would be baked as, once it is rebuilt.
std::uint64_t fingerprint_of(Navigator& navigator) {
  if (navigator.other_radii() != nullptr && navigator.edit<Mesh>().needs_rebuild())
    navigator.edit<Mesh>().rebuild();
  Vector<std::uint8_t> bytes(navigator.host().memory);
  ByteWriter writer(bytes);
  navigator.world().write(writer);
  return std::uint64_t{checksum_of(bytes)} << 32U | static_cast<std::uint32_t>(bytes.size());
}

void write_choice(const Choice& choice, ByteWriter& writer) {
  writer.put_text(choice.plugin().name);
  writer.put<std::uint8_t>(static_cast<std::uint8_t>(choice.plugin().options.size()));
  for (const OptionSpec& option : choice.plugin().options) {
    writer.put_text(option.name);
    writer.put_text(option.words.empty() ? std::string_view()
                                         : option.words[choice.settings().whole(option.name)]);
    writer.put<double>(choice.settings().number(option.name));
  }
}

template <class Interface>
Result<Owned<Interface>> read_plugin(const Navigator& navigator, ByteReader& reader) {
  const std::string_view name = reader.take_text();
  Vector<Option> options(navigator.host().memory);
  for (auto left = reader.take<std::uint8_t>(); left > 0; --left) {
    const auto key = reader.take_text();
    options.emplace_back(key, reader.take_text());
    options.back().number = reader.take<double>();
  }
  return navigator.registry().create<Interface>(name, {navigator.host().memory},
                                                {options.data(), options.size()});
}

/// For each agent, a number: 0 for no object, and otherwise counting them from 1. Each follows its first
/// number.
template <class Object, class Write>
void write_objects(const crowding::Roster& roster, Object* AgentOptions::* option, ByteWriter& writer,
                   Write write) {
  Vector<Object*> written(1, nullptr, roster.world().memory());
  for (const crowding::Agent& agent : roster.agents) {
    const auto known = std::find(written.begin(), written.end(), agent.options.*option);
    writer.put<std::uint32_t>(static_cast<std::uint32_t>(known - written.begin()));
    if (known == written.end()) write(*written.emplace_back(agent.options.*option));
  }
}

template <class Object, class Owner, class Read>
Result<> read_objects(std::span<AgentOptions> agents, Object* AgentOptions::* option, ByteReader& reader,
                      Vector<Owned<Owner>>& objects, Read read) {
  for (AgentOptions& options : agents) {
    const auto number = reader.take<std::uint32_t>();
    if (number > objects.size() + 1) return saved_crowd.damaged("an agent has an object that is not there");
    if (number > objects.size()) {
      Result<Owned<Owner>> object = read();
      if (!object) return object.error();
      objects.push_back(std::move(*object));
    }
    if (number > 0) options.*option = objects[number - 1].get();
  }
  return {};
}

} // namespace

/// Whatever a world builds lazily takes from a budget, so it is built now, at saving and at loading alike.
void Crowd::settle_worlds() {
  crowding::Roster& roster = parts_->roster;
  Budget unlimited;
  roster.meshes.drop_unused(true);
  roster.meshes.update(unlimited);
  roster.navigator.warm_up();
  for (const crowding::Agent& agent : roster.agents) {
    Navigator& navigator = roster.navigator_of(agent);
    if (&navigator != &roster.navigator) navigator.label_components();
    navigator.edit<World>().prepare_for_filter(agent.options.filter, unlimited);
  }
  if (!roster.world().traits().has_cells) return;
  roster.navigator.edit<World>().begin_label_repair({});
  roster.navigator.edit<World>().repair_labels(unlimited);
}

Result<> Crowd::save(Vector<std::uint8_t>& bytes) {
  if (Result<> verdict = check_idle(); !verdict) return verdict;
  auto& [roster, planner, mover] = *parts_;
  for (const crowding::Agent& agent : roster.agents) {
    const bool own_scanner = agent.options.scanner != nullptr && !agent.options.scanner->made_from;
    if (own_scanner || (agent.options.smoother != nullptr && !agent.options.smoother->made_from))
      return invalid_argument("the " + std::string(own_scanner ? "scanner" : "smoother") + " of the agent " +
                              std::to_string(agent.id) + " is no plugin, and so cannot be saved");
  }
  updating_ = true; // A belief's listener may not change the crowd.
  Vector<std::uint8_t> beliefs(roster.world().memory());
  ByteWriter belief_writer(beliefs);
  const std::uint64_t fingerprint = fingerprint_of(roster.navigator);
  write_objects(roster, &AgentOptions::belief, belief_writer, [&](Belief& belief) {
    belief.settle();
    belief.write(belief_writer);
  });
  updating_ = false;
  settle_worlds();
  planner.settle();

  Vector<std::uint8_t> content(roster.world().memory());
  ByteWriter writer(content);
  writer.put<WorldKind>(roster.world().kind());
  writer.put<std::uint64_t>(fingerprint);
  writer.put<double>(time_ ? time_->count : 0);
  writer.put<std::uint64_t>(work_);
  writer.put<std::uint32_t>(static_cast<std::uint32_t>(next_to_rebuild_));
  writer.put<std::uint8_t>(mover.avoidance ? 1 : 0);
  if (mover.avoidance) write_choice(*mover.avoidance->made_from, writer);
  crowding::SavedState(roster, planner).write(writer);
  content.insert(content.end(), beliefs.begin(), beliefs.end());
  const auto write_plugin = [&](const auto& plugin) { write_choice(*plugin.made_from, writer); };
  write_objects(roster, &AgentOptions::smoother, writer, write_plugin);
  write_objects(roster, &AgentOptions::scanner, writer, write_plugin);
  saved_crowd.wrap(format_version, content, bytes);
  return {};
}

Result<LoadedCrowd> Crowd::load(Navigator& navigator, Bytes bytes, Scene* scene) {
  const Result<Bytes> content = saved_crowd.unwrap(bytes);
  if (!content) return content.error();
  if (scene != nullptr && &scene->navigator() != &navigator)
    return invalid_argument("the scene is not of this mesh");
  ByteReader reader(*content);
  const auto kind = reader.take<WorldKind>();
  const std::string own_kind(kind_name(navigator.world().kind()));
  if (kind != navigator.world().kind())
    return Error{Status::bad_file, "the saved crowd is of another world: a " + std::string(kind_name(kind)) +
                                       ", and this is a " + own_kind};
  if (reader.take<std::uint64_t>() != fingerprint_of(navigator))
    return Error{Status::bad_file,
                 "the saved crowd is of another world, or this " + own_kind + " has been edited since"};
  const Memory memory = navigator.host().memory;
  LoadedCrowd loaded{Vector<Owned<Belief>>(memory), Vector<Owned<Smoother>>(memory),
                     Vector<Owned<Scanner>>(memory), Crowd(navigator)};
  const Result<> restored = loaded.crowd.restore(reader, scene, loaded);
  if (restored) return {std::move(loaded)};
  return restored.error().status == Status::invalid_argument ? saved_crowd.damaged(restored.error().message)
                                                             : restored.error();
}

Result<> Crowd::restore(ByteReader& reader, Scene* scene, LoadedCrowd& loaded) {
  crowding::Roster& roster = parts_->roster;
  const Navigator& navigator = roster.navigator;
  if (const auto time = reader.take<double>(); time != 0)
    if (Result<> verdict = set_time_budget({time}); !verdict) return verdict;
  work_ = reader.take<std::uint64_t>();
  next_to_rebuild_ = reader.take<std::uint32_t>();
  if (reader.take<std::uint8_t>() != 0) {
    Result<Owned<Avoidance>> avoidance = read_plugin<Avoidance>(navigator, reader);
    if (!avoidance) return avoidance.error();
    parts_->mover.avoidance = std::move(*avoidance);
  }
  crowding::SavedState state(roster, parts_->planner);
  if (!state.read(reader)) return invalid_argument("its agents are cut short, or in a state that cannot be");

  Vector<AgentOptions> options(navigator.host().memory);
  for (crowding::Agent& agent : roster.agents) options.push_back(std::exchange(agent.options, {}));
  const auto read_belief = [&]() -> Result<Owned<Belief>> {
    if (scene == nullptr)
      return Error{Status::bad_file, "the saved crowd has beliefs, and so needs its scene"};
    return Belief::read(*scene, reader);
  };
  for (const Result<>& verdict :
       {read_objects(options, &AgentOptions::belief, reader, loaded.beliefs, read_belief),
        read_objects(options, &AgentOptions::smoother, reader, loaded.smoothers,
                     [&] { return read_plugin<Smoother>(navigator, reader); }),
        read_objects(options, &AgentOptions::scanner, reader, loaded.scanners,
                     [&] { return read_plugin<Scanner>(navigator, reader); })})
    if (!verdict) return verdict;
  if (!reader.intact() || !reader.rest().empty()) return invalid_argument("it has the wrong size");
  for (std::size_t slot = 0; slot < options.size(); ++slot) {
    crowding::Agent& agent = roster.agents[slot];
    if (Result<> verdict = check(options[slot]); !verdict) return verdict;
    if (agent.id != 0) roster.equip(agent, options[slot], agent.clearance);
  }
  parts_->planner.preprocesses = false;
  settle_worlds();
  state.flip_versions();
  return {};
}

} // namespace cairn
