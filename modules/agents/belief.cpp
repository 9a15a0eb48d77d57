module cairn.agents;

import cairn.cache;
import cairn.core;
import cairn.graph;
import cairn.mesh;
import cairn.navigation;
import cairn.search;
import cairn.std;

namespace cairn {
namespace {

constexpr Rect whole_plane{{-2 * max_steps, -2 * max_steps}, {2 * max_steps, 2 * max_steps}};

template <class Aliases>
auto alias_place(Aliases& aliases, ShapeId id) {
  return std::partition_point(aliases.begin(), aliases.end(),
                              [&](const auto& alias) { return alias.first < id; });
}

} // namespace

Result<Owned<Belief>> Belief::create(Scene& scene, const BeliefOptions& options) {
  const MeshNavigator& truth = scene.navigator();
  if (scene.mesh().has_storeys()) return invalid_argument("a mesh with storeys cannot have beliefs");
  MeshSettings settings = scene.mesh().settings();
  settings.radius = options.radius.value_or(settings.radius);
  Result<Owned<MeshNavigator>> navigator =
      MeshNavigator::create(truth.registry(), settings,
                            {truth.plugin_in_use(Search::interface_name),
                             truth.plugin_in_use(Cache::interface_name), truth.host()});
  if (!navigator) return navigator.error();
  (*navigator)->use_plugins_of(truth);
  return make<Belief>(truth.host().memory, Key{}, scene, options, std::move(*navigator));
}

Belief::Belief(Key /*key*/, Scene& scene, const BeliefOptions& options, Owned<MeshNavigator> navigator)
    : scene_(scene), options_(options), navigator_(std::move(navigator)), holder_(navigator_->mesh()),
      aliases_(mesh().memory()), unbuilt_(mesh().memory()), found_(mesh().memory()), held_(mesh().memory()),
      news_(mesh().memory()), outdated_(mesh().memory()), seen_(mesh().memory()) {
  scene_.bring_up_to_date();
  ground_version_ = scene_.mesh().ground_version();
  Mesh& own = navigator_->mesh();
  if (options.informed)
    (void)own.assign(scene_.mesh());
  else
    (void)own.assign(scene_.ground(options.unseen_closed ? Scene::Ground::hidden : Scene::Ground::open));
  if (options.informed && options.unseen_closed) own.hide_all();
  own.rebuild();
  navigator_->share_tables_of(scene_.navigator());
}

ShapeId Belief::own_id(ShapeId id) const {
  if (const auto alias = alias_place(aliases_, id); alias != aliases_.end() && alias->first == id)
    return alias->second;
  const Mesh::Obstacle& same = mesh().obstacle(id);
  return same && same->id == id ? id : 0;
}

std::optional<Contour> Belief::remembered(ShapeId id) const {
  const Mesh::Obstacle& obstacle = mesh().obstacle(own_id(id));
  return obstacle ? std::optional(Contour(*obstacle, mesh().lattice())) : std::nullopt;
}

bool Belief::knows(ShapeId id) const {
  const Mesh::Obstacle& obstacle = scene_.mesh().obstacle(id);
  return obstacle && obstacle == mesh().obstacle(own_id(id));
}

void Belief::add(const Mesh::Obstacle& obstacle) {
  const ShapeId own = navigator_->mesh().add_shared(obstacle);
  if (own != obstacle->id) aliases_.insert(alias_place(aliases_, obstacle->id), {obstacle->id, own});
  unbuilt_.push_back(obstacle->id);
}

Result<> Belief::learn(ShapeId id) {
  if (knows(id)) return {};
  if (Result<> forgotten = forget(id); !forgotten) return forgotten;
  if (const Mesh::Obstacle& obstacle = scene_.mesh().obstacle(id)) add(obstacle);
  return {};
}

Result<> Belief::forget(ShapeId id) {
  const ShapeId own = own_id(id);
  if (own == 0)
    return scene_.mesh().obstacle(id)
               ? Result<>()
               : invalid_argument("neither the scene nor this belief has a removable obstacle with the id " +
                                  std::to_string(id));
  if (own != id) aliases_.erase(alias_place(aliases_, id));
  std::erase(unbuilt_, id);
  return navigator_->mesh().remove(own);
}

/// Lists the obstacles of one mesh that are not as the other has them. It holds on to them, since a scanner
/// may edit the scene.
void Belief::hold_differences(const Mesh& mesh, const Mesh& other, const Rect& box,
                              Vector<Contour>& contours) {
  contours.clear();
  mesh.find_obstacles(box, &other, found_);
  for (const meshing::Feature* obstacle : found_) {
    if (knows(obstacle->id)) continue;
    held_.push_back(mesh.obstacle(&mesh == &scene_.mesh() ? obstacle->id : own_id(obstacle->id)));
    contours.emplace_back(*obstacle, mesh.lattice());
  }
}

Result<> Belief::look(const Scanner& scanner, const Eye& eye) {
  for (const Vec3 vector : {eye.position, eye.heading})
    if (Result<> verdict = check_position(vector); !verdict) return verdict;
  if (eye.heading.x == 0 && eye.heading.y == 0) return invalid_argument("a heading cannot be zero");
  if (std::exchange(looking_, true)) return invalid_argument("a scanner cannot look while it is being asked");
  follow_ground();
  const Box region = scanner.region(scene_, eye);
  take_in(region);
  const Rect box = steps_of(region, mesh().lattice());
  hold_differences(scene_.mesh(), mesh(), box, news_);
  hold_differences(mesh(), scene_.mesh(), box, outdated_);
  seen_.clear();
  scanner.find_seen(scene_, eye, news_, seen_);
  for (const Contour& contour : outdated_)
    if (scanner.is_visible(scene_, eye, contour)) (void)forget(contour.id());
  for (const ShapeId id : seen_) (void)learn(id);
  held_.clear();
  looking_ = false;
  return {};
}

void Belief::take_in(const Box& region) {
  Mesh& own = navigator_->mesh();
  const Rect box = steps_of(region, own.lattice());
  if (box.empty()) return;
  if (!own.has_outlines()) (void)own.add_region(region); // One without bounds makes no chunks.
  if (options_.unseen_closed) own.reveal(box);
}

/// Outlines, permanent obstacles, areas and links are no matter of belief, so a change to them is taken over.
void Belief::follow_ground() {
  if (ground_version_ == scene_.mesh().ground_version()) return;
  scene_.bring_up_to_date();
  Vector<Mesh::Obstacle> kept(mesh().memory());
  mesh().find_obstacles(whole_plane, nullptr, found_);
  for (const meshing::Feature* obstacle : found_) kept.push_back(mesh().obstacle(own_id(obstacle->id)));
  start_afresh(kept, mesh().revealed());
}

void Belief::start_afresh(std::span<const Mesh::Obstacle> obstacles, std::span<const Rect> known) {
  Mesh& own = navigator_->mesh();
  (void)own.assign(scene_.ground(options_.unseen_closed ? Scene::Ground::hidden : Scene::Ground::open));
  ground_version_ = scene_.mesh().ground_version();
  aliases_.clear();
  for (const Mesh::Obstacle& obstacle : obstacles) add(obstacle);
  for (const Rect& square : known)
    take_in({own.lattice().to_world(square.grown(-1).low), own.lattice().to_world(square.grown(-1).high)});
  own.rebuild_like(std::array{&scene_.mesh(), &scene_.ground(Scene::Ground::open)});
  unbuilt_ = Vector<ShapeId>(mesh().memory());
  navigator_->share_tables_of(scene_.navigator());
}

Result<> Belief::update(double seconds) {
  if (Result<> verdict = check_seconds(seconds); !verdict) return verdict;
  holder_.pass(seconds);
  Budget unlimited;
  if (holder_.is_due()) rebuild(unlimited);
  return {};
}

void Belief::rebuild(Budget& budget) {
  scene_.bring_up_to_date();
  follow_ground();
  holder_.rebuild(budget, std::array{&scene_.mesh(), &scene_.ground(Scene::Ground::open)});
  if (!mesh().needs_rebuild()) unbuilt_.clear();
  navigator_->share_tables_of(scene_.navigator());
}

void Belief::settle() {
  Budget unlimited;
  follow_ground();
  if (mesh().needs_rebuild()) rebuild(unlimited);
  navigator_->use_plugins_of(*navigator_);
  navigator_->share_tables_of(scene_.navigator());
}

/// An obstacle that it holds as it is takes only its id.
void Belief::write(ByteWriter& writer) {
  writer.put<std::uint8_t>(options_.unseen_closed ? 1 : 0);
  for (const double number : {mesh().settings().radius, holder_.period(), holder_.waited()})
    writer.put<double>(number);
  mesh().find_obstacles(whole_plane, nullptr, found_);
  writer.put<std::uint64_t>(found_.size());
  for (const meshing::Feature* obstacle : found_) {
    writer.put<std::uint64_t>(knows(obstacle->id) ? obstacle->id : 0);
    if (!knows(obstacle->id)) Mesh::write_obstacle(*obstacle, writer);
  }
  const Vector<Rect> known =
      options_.unseen_closed || !mesh().has_outlines() ? mesh().revealed() : Vector<Rect>();
  writer.put<std::uint64_t>(known.size());
  for (const Rect& square : known)
    for (const double edge : {square.low.x, square.low.y, square.high.x, square.high.y})
      writer.put<double>(edge);
}

Result<Owned<Belief>> Belief::read(Scene& scene, ByteReader& reader) {
  Result<Owned<Belief>> made =
      create(scene, {.unseen_closed = reader.take<std::uint8_t>() != 0, .radius = reader.take<double>()});
  if (!made) return made;
  Belief& belief = **made;
  const auto period = reader.take<double>();
  const auto waited = reader.take<double>();
  for (const Result<>& verdict : {belief.holder_.set_period(period), check_seconds(waited)})
    if (!verdict) return verdict.error();
  belief.holder_.pass(waited);

  Vector<Mesh::Obstacle> obstacles(scene.mesh().memory());
  for (auto left = reader.take<std::uint64_t>(); left > 0 && reader.intact(); --left) {
    const auto id = reader.take<std::uint64_t>();
    const Result<Mesh::Obstacle> obstacle =
        id != 0 ? scene.mesh().obstacle(id) : scene.mesh().read_obstacle(reader);
    if (!obstacle) return obstacle.error();
    if (!*obstacle || (*obstacle)->id <= (obstacles.empty() ? 0 : obstacles.back()->id))
      return invalid_argument("a belief holds an obstacle that its scene never had");
    obstacles.push_back(*obstacle);
  }
  Vector<Rect> known(scene.mesh().memory());
  for (auto left = reader.take<std::uint64_t>(); left > 0 && reader.intact(); --left) {
    const Rect square{{reader.take<double>(), reader.take<double>()},
                      {reader.take<double>(), reader.take<double>()}};
    const double side = belief.mesh().surface().chunk_size();
    if (!(square.size() == Vec2{side, side}))
      return invalid_argument("a belief has seen a chunk that cannot be");
    known.push_back(square);
  }
  belief.start_afresh(obstacles, known);
  return made;
}

bool Belief::expects_to_block(std::span<const Vec3> line) const {
  // A path may touch the padding, but where there is none, touching must count.
  const double room =
      std::max(mesh().settings().radius - 4 * tolerance_steps * mesh().lattice().resolution, 0.0);
  for (const ShapeId id : unbuilt_)
    for (std::size_t at = 1; at < line.size(); ++at)
      if (remembered(id)->gap_to(line[at - 1], line[at]) <= room) return true;
  return false;
}

} // namespace cairn
