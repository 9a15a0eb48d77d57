// Paths, one at a time and in batches.

import cairn;
import cairn.formats;
import cairn.server;
import cairn.std.hosted;

namespace cairn::server {
namespace {

constexpr std::size_t max_batch_queries = 1000;
constexpr double max_search_seconds = 30;
/// Once a batch's answer is this long, the remaining queries are not run.
constexpr std::size_t max_batch_answer_bytes = std::size_t{32} << 20U;

/// A curve may have a thousand points for each that it is given. This one measures a long line piece by
/// piece first, and leaves it as it is if the curve would be too long. It serves one query.
class LimitedSmoother final : public Smoother {
public:
  static constexpr std::size_t max_points = ZoneSurface::max_waypoints;

  explicit LimitedSmoother(Owned<Smoother> smoother) : smoother_(std::move(smoother)) {}

  void smooth(std::span<const Vec3> waypoints, Vector<Vec3>& curve) const override {
    constexpr std::size_t piece = 256;
    std::size_t points = 0;
    for (std::size_t at = 0; waypoints.size() > piece && at < waypoints.size() && !overrun_; at += piece) {
      smoother_->smooth(waypoints.subspan(at, std::min(piece + 1, waypoints.size() - at)), curve);
      points += curve.size();
      overrun_ = points > max_points;
    }
    if (overrun_)
      curve.assign(waypoints.begin(), waypoints.end());
    else
      smoother_->smooth(waypoints, curve);
  }

  [[nodiscard]] bool cuts_corners() const override { return smoother_->cuts_corners(); }
  [[nodiscard]] bool overrun() const { return overrun_; }

private:
  Owned<Smoother> smoother_;
  mutable bool overrun_ = false;
};

struct AskedPath {
  Question question;
  std::unique_ptr<LimitedSmoother> smoother;

  Status find(const Snapshot& snapshot, Path& path) const {
    const Status status = snapshot.find(question, path);
    if (!smoother || (!smoother->overrun() && path.points.size() <= LimitedSmoother::max_points))
      return status;
    path.clear_line();
    return Status::path_too_long;
  }
};

End read_goal(const JsonValue& request) {
  const std::optional<JsonValue> goal = request.find({"to"});
  if (!goal || !goal->is_object() || request.find({"to_node"})) return read_end(request, "to");
  goal->check_keys("a rectangle", {"x", "y", "width", "height"});
  const auto side = [&](std::string_view key) {
    return goal->find({key}) ? static_cast<int>(goal->at({key}).whole(key, 1, Grid::max_side)) : 1;
  };
  return End::rectangle({goal->at({"x"}).number("x"), goal->at({"y"}).number("y")}, side("width"),
                        side("height"));
}

AskedPath read_query(const JsonValue& request, const LoadedWorld& world, const Registry& registry) {
  AskedPath asked{read_question(request, world, Calls::path | Calls::zone_path, {"smooth", "smooth_options"}),
                  nullptr};
  if (!request.find({"smooth", "smooth_options"})) return asked;
  std::vector<Option> options;
  if (const std::optional<JsonValue> given = request.find({"smooth_options"}))
    for (const auto& [name, value] : given->members("smooth_options"))
      options.push_back(value.is_text() ? Option(name, value.text(name)) : Option(name, value.number(name)));
  asked.smoother = std::make_unique<LimitedSmoother>(accepted(registry.create<Smoother>(
      request.at({"smooth"}).text("smooth"), {}, Options(options.data(), options.size()))));
  asked.question.request.smoother = asked.smoother.get();
  return asked;
}

void write_answer(JsonWriter& json, const LoadedWorld& world, const Question& question, Status status,
                  const Path& path) {
  NoticeList notices;
  IgnoredOptions().report(question.request, world.navigator().world(), {{}, &notices});
  world.write_path(json, status, path, notices.lines());
}

Response find_one(WorldStore& store, const Call& call) {
  const SharedSnapshot snapshot = store.get(call.parameter("name"));
  const AskedPath asked = read_query(call.json().root(), snapshot->world(), store.registry());
  Path path;
  const Status status = asked.find(*snapshot, path);
  JsonWriter json;
  write_answer(json, snapshot->world(), asked.question, status, path);
  return json_response(json);
}

Response find_batch(WorldStore& store, const Call& call) {
  const SharedSnapshot snapshot = store.get(call.parameter("name"));
  const JsonDocument body = call.json();
  body.root().check_keys("a batch", {"queries"});
  const std::vector<JsonValue> queries = body.root().at({"queries"}).items("queries");
  if (queries.size() > max_batch_queries)
    throw Refusal{413, "too_large", "a batch may have " + std::to_string(max_batch_queries) + " queries"};
  std::vector<AskedPath> all;
  all.reserve(queries.size());
  for (const JsonValue& query : queries)
    all.push_back(read_query(query, snapshot->world(), store.registry()));

  const auto started = std::chrono::steady_clock::now();
  JsonWriter json;
  json.open('{').open("results", '[');
  Path path;
  for (std::size_t index = 0; index < all.size(); ++index) try {
      Question& question = all[index].question;
      const double left = max_search_seconds -
                          std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
      question.request.time_limit = std::min(question.request.time_limit, left);
      path.clear();
      Status status = left > 0 ? Status::path_too_long : Status::time_spent;
      if (left > 0 && json.size() < max_batch_answer_bytes) status = all[index].find(*snapshot, path);
      write_answer(json, snapshot->world(), question, status, path);
    } catch (Refusal& refusal) {
      refusal.message = "query " + std::to_string(index) + ": " + refusal.message;
      throw;
    }
  return json_response(json.close(']').close('}'));
}

} // namespace

Filter read_filter(const JsonValue& given) {
  given.check_keys("a filter", {"exclude", "weigh"});
  Filter filter;
  if (const std::optional<JsonValue> tags = given.find({"exclude"})) filter.exclude(read_tags(*tags));
  const std::optional<JsonValue> factors = given.find({"weigh"});
  if (!factors) return filter;
  for (const auto& [number, factor] : factors->members("weigh")) {
    const std::int64_t tag = Place{SourceFile("request", {})}.whole(number, "a tag", 1, tag_count);
    if (const Result<> weighed = filter.weigh(static_cast<Tags>(1U << (tag - 1)), factor.number("a factor"));
        !weighed)
      factor.fail(weighed.error().message);
  }
  return filter;
}

End read_end(const JsonValue& request, const std::string& key) {
  const std::string node_key = key + "_node";
  const std::optional<JsonValue> node = request.find({node_key});
  if (!node) return End::at(request.at({key}).point(key));
  if (request.find({key})) node->fail("give either " + key + " or " + node_key);
  return End::node(static_cast<NodeId>(node->count(node_key, 0, no_node - 1)));
}

Question read_question(const JsonValue& request, const LoadedWorld& world, CallSet calls, JsonKeys own) {
  std::vector<std::string_view> keys{"from", "to", "from_node", "to_node", "filter"};
  keys.insert(keys.end(), own);
  check_keys(request, "a query", std::move(keys), request_options(), calls);
  const End from = read_end(request, "from");
  Question question = world.question(from, read_goal(request));
  question.request.time_limit = ZoneSurface::default_seconds;
  if (const std::optional<JsonValue> limit = request.find({"time_limit"}))
    (void)limit->number("time_limit", 0, max_search_seconds);
  read_options(request, request_options(), question);
  if (const std::optional<JsonValue> filter = request.find({"filter"}))
    question.request.filter = read_filter(*filter);
  return question;
}

void add_path_routes(Router& router, WorldStore& store) {
  router.add(
      {"POST", "/v1/worlds/{name}/path", Access::read, [&](Call& call) { return find_one(store, call); }});
  router.add(
      {"POST", "/v1/worlds/{name}/paths", Access::read, [&](Call& call) { return find_batch(store, call); }});
}

} // namespace cairn::server
