module cairn.navigation;

import cairn.cache;
import cairn.core;
import cairn.registry;
import cairn.search;
import cairn.smoothing;
import cairn.std;

namespace cairn {

Navigator::Navigator(Registry registry, Host host)
    : registry_(std::move(registry)), host_(host), finder_(*this) {}

Navigator::~Navigator() = default;

Result<> Navigator::use_plugins(const NavigatorOptions& options) {
  if (Result<> used = use(Search::interface_name, options.search); !used) return used;
  return use(Cache::interface_name, options.cache);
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
  if (uses(interface_name)) return registry_.choose(interface_name, name, options, &world());
  return Error{Status::unsuitable_plugin, "this " + std::string(kind_name(world().kind())) + " has no '" +
                                              std::string(interface_name) + "' plugin to swap"};
}

bool Navigator::uses(std::string_view interface_name) const {
  return interface_name == Search::interface_name || interface_name == Cache::interface_name;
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

SearchState Navigator::search_state() const {
  SearchState state = search_->state();
  if (state.active.empty()) state.active = plugin_in_use(Search::interface_name);
  return state;
}

bool Navigator::prepare(Budget budget) {
  Workers this_thread;
  return prepare(budget, this_thread);
}

bool Navigator::prepare(Budget budget, Workers& workers) { return search_->prepare(budget, workers); }

void Navigator::update(Budget& spare) { search_->tend(std::exchange(query_work_, 0), spare); }

Status Navigator::find(const Request& request, Path& path) {
  finder_.start(request);
  Budget unlimited;
  return step(finder_, unlimited, path);
}

Status Navigator::step(Finder& finder, Budget& slice, Path& path) {
  for (const End* end : {&finder.request_.start, &finder.request_.goal})
    if (end->is_position()) prepare_for(end->kind);
  if (finder.state_ == Finder::State::starting) {
    ignored_options_.report(finder.request_, world().kind(), host_);
    Budget nothing(0);
    update(nothing);
  }
  const std::uint64_t before = slice.left();
  Budget patient = patience();
  patient.spend(finder.expanded());
  Status status = Status::in_progress;
  if (!patient.unlimited() && patient.left() < before) {
    status = slice.lend(patient.left(), [&](Budget& part) { return finder.step(part, path); });
    if (status == Status::in_progress) sharpen_labels(finder.query_.start);
  }
  if (status == Status::in_progress) status = finder.step(slice, path);
  query_work_ += before - slice.left();
  if ((status == Status::no_path || status == Status::partial) && path.expanded > 0)
    sharpen_labels(finder.query_.start);
  return status;
}

Owned<Finder> Navigator::make_finder() {
  prepare_for(End::Kind::at);
  return make<Finder>(host_.memory, *this);
}

Result<Owned<Smoother>> Navigator::make_smoother(std::string_view name, Options options) const {
  return registry_.create<Smoother>(name, {host_.memory}, options);
}

} // namespace cairn
