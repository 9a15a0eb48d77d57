module;
#include <cstdio>

module cairn.server;

import cairn.formats;
import cairn.std.hosted;

namespace cairn::server {
namespace {

bool names_loopback(std::string_view host) {
  const std::string name =
      lower_case(host.substr(0, host.find(':', host.starts_with('[') ? host.find(']') : 0)));
  return name == "localhost" || name == "[::1]" ||
         (name.starts_with("127.") && name.find_first_not_of("0123456789.") == std::string::npos);
}

/// It takes the same time wherever the two differ.
bool is_token(std::string_view given, std::string_view token) {
  unsigned difference = given.size() == token.size() ? 0 : 1;
  for (std::size_t at = 0; at < given.size(); ++at)
    difference |= static_cast<unsigned char>(given[at] ^ token[at % token.size()]);
  return difference == 0;
}

bool is_from_another_origin(const RequestHead& head, const Route& route) {
  if (!head.origin.empty()) {
    const std::string origin = lower_case(head.origin);
    return origin != "http://" + lower_case(head.host) && origin != "https://" + lower_case(head.host);
  }
  return route.access != Access::open && (head.fetch_site == "cross-site" || head.fetch_site == "same-site");
}

} // namespace

void admit(const ServerSettings& settings, const RequestHead& head, const Route& route) {
  // A page can point a name of its own at 127.0.0.1, and so become the server's origin.
  if (settings.token.empty() && !head.host.empty() && !names_loopback(head.host))
    throw Refusal{403, "foreign_host",
                  "without a token, the server answers only to localhost and its addresses"};
  if (is_from_another_origin(head, route))
    throw Refusal{403, "foreign_origin", "a page from another origin may not use this server"};
  constexpr std::string_view scheme = "bearer ";
  if (!settings.token.empty() && route.access != Access::open &&
      (lower_case(head.authorization.substr(0, scheme.size())) != scheme ||
       !is_token(head.authorization.substr(scheme.size()), settings.token)))
    throw Refusal{401,
                  "unauthorized",
                  "send the server's token as 'Authorization: Bearer TOKEN'",
                  {{"WWW-Authenticate", "Bearer"}}};
  if (settings.read_only && route.access == Access::write)
    throw Refusal{403, "read_only", "this server is read-only"};
}

Response answer(const Route& route, Call& call) try {
  return route.handle(call);
} catch (const Refusal& refusal) {
  return response_for(refusal);
} catch (const ReadError& error) {
  return response_for({400, "bad_request", error.message});
} catch (const std::bad_alloc&) {
  return response_for({503, "busy", "there is not enough memory"});
} catch (const std::exception& error) {
  report(route.pattern + ": " + error.what());
  return response_for({500, "internal_error", "the server failed; its log has the cause"});
}

void report(std::string_view line) { (void)std::fputs(("cairn: " + printable(line) + '\n').c_str(), stderr); }

} // namespace cairn::server
