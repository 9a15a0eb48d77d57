/// The route table. Nothing here knows of sockets.
export module cairn.server:routes;

import cairn.core;
import cairn.formats;
import cairn.std.hosted;

export namespace cairn::server {

inline constexpr std::size_t max_body_bytes = std::size_t{1} << 20U;
inline constexpr std::size_t max_file_body_bytes = std::size_t{32} << 20U;
/// In anything that a client sends.
inline constexpr std::size_t max_sent_node_id = 999'999;

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

/// Thrown to answer with an error. So is a `ReadError`, which gives the status 400.
struct Refusal {
  int status;
  /// For programs, such as `unknown_world`.
  std::string code;
  std::string message;
  NamedTexts headers = {};
};

template <class Value>
Value accepted(Result<Value> result) {
  if (!result) throw Refusal{400, "bad_request", result.error().message};
  return std::move(*result);
}

struct Response {
  int status = 200;
  std::string body = {};
  /// Sent instead of `body`, and without a copy.
  std::shared_ptr<const std::string> shared_body = nullptr;
  std::string content_type = "application/json";
  /// They replace those of the same name that every answer has.
  NamedTexts headers = {};
};

Response json_response(JsonWriter& json, int status = 200);
Response response_for(const Refusal& refusal);

/// A request that has been let in.
struct Call {
  /// What stood in the pattern's braces, and the query's values, decoded.
  NamedTexts parameters;
  NamedTexts query;
  std::string body;

  [[nodiscard]] const std::string& parameter(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> query_value(std::string_view name) const;
  /// An empty body counts as an empty object.
  [[nodiscard]] JsonDocument json() const;
};

enum class Access : std::uint8_t {
  /// Needs no token, and so shows nothing of the worlds. A browser may be led there from another site.
  open,
  read,
  /// A read-only server refuses it.
  write
};

struct Route {
  /// A GET route answers HEAD too.
  std::string method;
  /// A part in braces matches any one segment: `/v1/worlds/{name}/path`.
  std::string pattern;
  Access access;
  /// Called from many threads at once.
  std::function<Response(Call&)> handle;
  std::size_t max_body = max_body_bytes;
  /// It takes no time, so it need not wait for a worker.
  bool instant = false;
};

class Router {
public:
  /// Of routes that match, the first counts.
  void add(Route route) { routes_.push_back(std::move(route)); }
  [[nodiscard]] const std::vector<Route>& routes() const { return routes_; }
  /// Fills in the call's parameters and query. Throws a `Refusal` if no route matches.
  const Route& find(std::string_view method, std::string_view target, Call& call) const;

private:
  std::vector<Route> routes_;
};

} // namespace cairn::server
