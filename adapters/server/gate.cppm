/// Who may ask what, decided before a request's body is read.
export module cairn.server:gate;

import cairn.std.hosted;
import :routes;

export namespace cairn::server {

struct ServerSettings {
  /// An IP address, or `localhost`.
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;
  /// Empty for none, which only loopback allows.
  std::string token;
  bool read_only = false;
  /// Requests that are worked on at once.
  std::size_t workers = 8;
  std::size_t max_connections = 1024;
  /// Seconds for a request to arrive.
  double timeout = 10;

  /// A file, a reply and an idle connection get so many times the `timeout`.
  static constexpr double long_timeout_factor = 6;
  static constexpr std::size_t max_header_bytes = 16384;
  /// Bodies that may exceed `max_body_bytes`, being received or worked on at once.
  static constexpr std::size_t max_large_bodies = 4;
  /// Answers of that size, each with memory of its own, being sent at once.
  static constexpr std::size_t max_large_replies = 16;
};

/// Is given the server's URL, once it listens.
using Announce = const std::function<void(const std::string&)>&;

/// A header that is absent is empty.
struct RequestHead {
  std::string_view method;
  std::string_view target;
  std::string_view host;
  std::string_view origin;
  std::string_view fetch_site;
  std::string_view authorization;
};

/// Throws a `Refusal`.
void admit(const ServerSettings& settings, const RequestHead& head, const Route& route);

/// Whatever the route throws becomes an error response.
Response answer(const Route& route, Call& call);

/// A line on standard error.
void report(std::string_view line);

} // namespace cairn::server
