// Floods on a mesh, which spread from points and not from nodes.
module cairn.navigation;

import cairn.core;
import cairn.flood;
import cairn.mesh;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {

std::uint64_t FlowField::version_of(const World& world) const {
  return request_.radius && world.kind() == WorldKind::mesh ? static_cast<const Mesh&>(world).revision()
                                                            : world.version();
}

/// `success` means that `delegate_` is for the request's radius, and its copy is current.
Status FloodFinder::delegate_for(const Request& request, Budget& budget) {
  OtherRadii* const radii = navigator_.other_radii();
  if (radii == nullptr || !radii->check(*request.radius)) return Status::invalid_argument;
  const Shared<RadiusCopy> copy = radii->keep(*request.radius);
  if (!copy) return Status::unsuitable_plugin;
  if (copy != copy_) {
    delegate_ = make<FloodFinder>(navigator_.host().memory, Key{}, *copy->navigator, choice_);
    delegate_->original_ = original_;
    delegate_->own_copy_ = copy_ = copy;
  }
  return radii->update(*copy, budget) ? Status::success : Status::in_progress;
}

/// Leaves in `places_` those that stand on the mesh, or with `within` all of them.
Status FloodFinder::locate_places(std::span<const End> goals, const Anchor* start) {
  const World& world = navigator_.world();
  places_.clear();
  located_.clear();
  Status failure = Status::no_path;
  bool located_any = false;
  for (std::size_t index = 0; index < goals.size(); ++index) {
    request_.start = {};
    request_.goal = goals[index];
    if (!goals[index].is_valid() || !world.check_extents(request_)) return Status::invalid_argument;
    Anchor anchor{{goals[index].point.x, goals[index].point.y}};
    const Status status = request_.within && goals[index].is_position()
                              ? Status::success
                              : locate(goals[index], End::Role::goal, anchor);
    if (status == Status::invalid_argument || status == Status::budget_spent || status == Status::time_spent)
      return status;
    if (index == 0 && !has_path(status)) failure = status;
    located_any = located_any || has_path(status);
    if (!has_path(status) || (start != nullptr && !request_.within && !world.may_reach(*start, anchor)))
      continue;
    places_.push_back(anchor);
    located_.emplace_back(index, status);
  }
  if (!places_.empty()) return Status::success;
  return located_any ? Status::no_path : failure;
}

Status FloodFinder::flood_to_nearest_place(std::span<const End> goals, Query& query, Path& path,
                                           std::size_t& chosen) {
  Status status = locate_places(goals, &query.start);
  if (status == Status::success)
    status = run({.seeds = {},
                  .filter = query.filter,
                  .seed_places = {&query.start, 1},
                  .exit_places = places_,
                  .within = request_.within},
                 path.expanded);
  if (status != Status::success) return status;
  flood_->write_route(path);
  query.goal = {path.points.back()};
  chosen = located_[flood_->exit_taken()].first;
  return located_[flood_->exit_taken()].second;
}

/// A field whose goals are all gone leads nowhere.
void FloodFinder::start_mesh_flow(FlowField& field) {
  const World& world = navigator_.world();
  field.state_ = FlowField::State::to_build;
  field.next_flood_version_ = field.version_of(*original_);
  field.next_flood_ = nullptr;
  if (places_.empty()) return;
  const Memory memory = navigator_.host().memory;
  field.next_flood_ = share<FlowField::MeshFlood>(
      memory, FlowField::MeshFlood{own_copy_, choice_.create<Flood>({world, memory})});
  field.next_flood_->flood->start({.seeds = {},
                                   .backward = true,
                                   .max_cost = field.max_cost_,
                                   .filter = world.applying(field.request_.filter),
                                   .seed_places = places_,
                                   .within = field.request_.within});
}

void FloodFinder::take_mesh_flow(FlowField& field) {
  field.flood_ = std::exchange(field.next_flood_, nullptr);
  field.filter = field.request_.filter;
  field.version = field.next_flood_version_;
  field.state_ = FlowField::State::whole;
}

/// A flood goes on over the ground as it was when it began, so edits cannot keep it from ending.
bool FloodFinder::advance_mesh_flow(FlowField& field, Budget& budget) {
  if (!field.is_current(*original_) && navigator_.passes_on(field.request_))
    return delegate_for(field.request_, budget) == Status::success &&
           delegate_->advance_mesh_flow(field, budget);
  while (!field.is_current(*original_)) {
    if (budget.spent()) return false;
    if (!field.next_flood_) {
      request_ = field.request_;
      limits_ = {};
      (void)locate_places(field.goals_, nullptr);
      budget.spend(4 * field.goals_.size());
      start_mesh_flow(field);
    }
    if (!field.next_flood_ || field.next_flood_->flood->step(budget) != Status::in_progress)
      take_mesh_flow(field);
  }
  return true;
}

/// From ground that has been blocked or closed, the step leads to the nearest that is free.
Status FloodFinder::read_mesh_flow(const FlowField& field, const End& place, FlowStep& step) {
  Anchor anchor;
  const Status located = locate(place, End::Role::start, anchor);
  if (!has_path(located)) return located;
  const std::optional<FlowStep> found =
      field.flood_ ? field.flood_->flood->step_from(anchor.point) : std::nullopt;
  if (!found) return Status::no_path;
  step = *found;
  if (located != Status::success) step = {no_node, anchor.point, step.cost};
  return located;
}

} // namespace cairn
