module cairn.navigation;

import cairn.cache;
import cairn.core;
import cairn.registry;
import cairn.search;
import cairn.smoothing;
import cairn.std;

namespace cairn {

Result<Owned<Navigator>> Navigator::create(const Registry& registry, Owned<World> world,
                                           const NavigatorOptions& options) {
  return of<Navigator>(registry, std::move(world), options);
}

Navigator::Navigator(Key /*key*/, Registry registry, Owned<World> world, Host host)
    : registry_(std::move(registry)), host_(host), world_(std::move(world)), finder_(*this) {}

Navigator::~Navigator() = default;

Result<> Navigator::use_plugins(const NavigatorOptions& options) {
  if (Result<> used = use_first(Search::interface_name, options.search); !used) return used;
  return use_first(Cache::interface_name, options.cache);
}

Result<> Navigator::use_first(std::string_view interface_name, std::string_view name) {
  const Result<Choice> choice = registry_.choose(interface_name, name, {}, &world());
  if (!choice) return choice.error();
  adopt(*choice);
  return {};
}

Result<> Navigator::use(std::string_view interface_name, std::string_view name, Options options) {
  const Result<Choice> choice = choose(interface_name, name, options);
  if (!choice) return choice.error();
  adopt(*choice);
  return {};
}

void Navigator::use_plugins_of(const Navigator& other) {
  adopt(*other.search_choice_);
  adopt(*other.cache_choice_);
}

Result<Choice> Navigator::choose(std::string_view interface_name, std::string_view name,
                                 Options options) const {
  if (!plugin_in_use(interface_name).empty())
    return registry_.choose(interface_name, name, options, &world());
  return Error{Status::unsuitable_plugin, "this " + std::string(kind_name(world().kind())) + " has no '" +
                                              std::string(interface_name) + "' plugin to swap"};
}

void Navigator::adopt(const Choice& choice) {
  if (choice.plugin().interface_name() == Search::interface_name) {
    search_ = choice.create<Search>({world(), registry_, host_.memory, host_.log});
    search_choice_ = choice;
    ++search_generation_;
  } else {
    cache_choice_ = choice;
    ++cache_generation_;
  }
}

std::string_view Navigator::plugin_in_use(std::string_view interface_name) const {
  if (interface_name == Search::interface_name && search_choice_) return search_choice_->plugin().name;
  if (interface_name == Cache::interface_name && cache_choice_) return cache_choice_->plugin().name;
  return {};
}

SearchState Navigator::search_state() const { return search_state({}); }

SearchState Navigator::search_state(const Request& request) const {
  if (const Shared<RadiusCopy> copy =
          passes_on(request) && other_radii() != nullptr ? other_radii()->find(*request.radius) : nullptr)
    return copy->navigator->search_state(request);
  const Filter filter = request.unit_filter();
  SearchState state = search_->state_under(world().applying(filter));
  if (state.active.empty()) state.active = plugin_in_use(Search::interface_name);
  return state;
}

bool Navigator::prepare(Budget budget) {
  Workers this_thread;
  return prepare(budget, this_thread);
}

bool Navigator::prepare(Budget budget, Workers& workers) { return search_->prepare(budget, workers); }

void Navigator::update(Budget& spare) {
  if (!spare.spent()) world_->repair_labels(spare);
  search_->maintain(std::exchange(query_work_, 0), spare);
}

void Navigator::update_until(const Deadline& deadline) {
  deadline.spend([&](Budget& spare) { update(spare); });
}

void Navigator::warm_up(std::size_t more_nodes) {
  prepare_for(End::Kind::at);
  label_components();
  world_->make_room(more_nodes);
}

Status Navigator::find(const Request& request, Path& path) {
  finder_.start(request);
  Budget unlimited;
  return step(finder_, unlimited, path);
}

bool Navigator::passes_on(const Request& request) const {
  return request.radius && (other_radii() == nullptr || other_radii()->is_other(*request.radius));
}

Result<Navigator*> Navigator::answering(const Request& request) {
  if (!passes_on(request)) return this;
  if (const Result<> verdict = world().check_extents(request); !verdict) return verdict.error();
  OtherRadii* const radii = other_radii();
  if (radii == nullptr) return invalid_argument("radius does not apply to this navigator");
  if (const Result<> verdict = radii->check(*request.radius); !verdict) return verdict.error();
  const Shared<RadiusCopy> copy = radii->keep(*request.radius);
  if (!copy) return Error{Status::unsuitable_plugin, "the plugins in use do not suit another radius"};
  Budget unlimited;
  radii->update(*copy, unlimited);
  return copy->navigator.get();
}

Result<bool> Navigator::line_of_sight(Vec3 from, Vec3 to, const Filter* filter, double radius) {
  const Result<Navigator*> fitting = answering({.start = {}, .goal = {}, .radius = radius});
  if (!fitting) return fitting.error();
  return (*fitting)->line_of_sight(from, to, filter);
}

bool Navigator::admit(const Request& request, Budget& budget) {
  if (passes_on(request)) {
    OtherRadii* const radii = other_radii();
    const Shared<RadiusCopy> copy =
        radii != nullptr && radii->check(*request.radius) ? radii->keep(*request.radius) : nullptr;
    return !copy || (radii->update(*copy, budget) && copy->navigator->admit(request, budget));
  }
  ignored_options_.report(request, world(), host_);
  return admit_filter(request, budget) &&
         (!request.start.is_position() || world_->prepare_to_locate(request.start.kind, budget)) &&
         (!request.goal.is_position() || world_->prepare_to_locate(request.goal.kind, budget));
}

/// A single query does a bounded share of the work, and goes on whether that was enough or not.
bool Navigator::admit_filter(const Request& request, Budget& budget) {
  constexpr std::uint64_t most_for_one_query = 200'000;
  if ((request.size == 1 && world().applying(request.filter) == nullptr) || !world().check_extents(request))
    return true;
  const bool single = budget.unlimited();
  const std::uint64_t most =
      single ? std::min(Limits(request).spare_work(), most_for_one_query) : budget.left() - budget.left() / 4;
  return budget.lend(most, [&](Budget& part) {
    return world_->prepare_for_filter(request.unit_filter(), part);
  }) || single;
}

Status Navigator::step(Finder& finder, Budget& slice, Path& path) {
  return step_as_writer(finder, slice, path, true);
}

Status Navigator::step_as_prepared(Finder& finder, Budget& slice, Path& path) {
  return step_as_writer(finder, slice, path, false);
}

Status Navigator::step_as_writer(Finder& finder, Budget& slice, Path& path, bool maintains) {
  if (passes_on(finder.request())) return finder.step(slice, path, this);
  if (!admit(finder.request(), slice)) {
    path.clear();
    return Status::in_progress;
  }
  if (maintains && finder.is_starting()) maintain_before(finder, slice);
  const std::uint64_t before = finder.expanded();
  const Status status = finder.step(slice, path, this);
  note_work(path.expanded - std::min(before, path.expanded));
  return status;
}

/// A search may spend as much as the queries that it is told of, so under a limit it hears of them by parts.
void Navigator::maintain_before(const Finder& finder, Budget& slice) {
  const std::uint64_t told = std::min({query_work_, slice.left() / 4, finder.limits().spare_work()});
  query_work_ -= told;
  const std::uint64_t before = slice.unlimited() ? 0 : search_->state().work_done;
  Budget nothing(0);
  search_->maintain(told, nothing);
  if (!slice.unlimited()) slice.spend(std::min(told, search_->state().work_done - before));
}

Owned<Finder> Navigator::make_finder(End::Kind ends) {
  prepare_for(ends);
  return make<Finder>(host_.memory, *this);
}

Result<Owned<Smoother>> Navigator::make_smoother(std::string_view name, Options options) const {
  return registry_.create<Smoother>(name, {host_.memory}, options);
}

} // namespace cairn
