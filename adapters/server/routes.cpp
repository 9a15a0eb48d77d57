module cairn.server;

import cairn.core;
import cairn.formats;
import cairn.std.hosted;

namespace cairn::server {
namespace {

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '%') {
      const char* digits = text.data() + at + 1;
      if (at + 2 >= text.size() || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2)
        throw Refusal{400, "bad_request", "a % in the address needs two hexadecimal digits"};
      at += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

bool matches(std::string_view pattern, std::string_view path, NamedTexts* parameters) {
  if (pattern.ends_with('/') != path.ends_with('/')) return false;
  while (!pattern.empty() && !path.empty()) {
    const std::string_view wanted = take_until(pattern, '/');
    const std::string_view given = take_until(path, '/');
    if (wanted.starts_with('{') ? given.empty() : wanted != given) return false;
    if (parameters != nullptr && wanted.starts_with('{'))
      parameters->emplace_back(wanted.substr(1, wanted.size() - 2), percent_decoded(given));
  }
  return pattern.empty() && path.empty();
}

} // namespace

Response json_response(JsonWriter& json, int status) { return {status, json.close('\n').take()}; }

Response response_for(const Refusal& refusal) {
  JsonWriter json;
  json.open('{').member("error", refusal.code).member("message", refusal.message).close('}');
  Response response = json_response(json, refusal.status);
  response.headers = refusal.headers;
  return response;
}

const std::string& Call::parameter(std::string_view name) const {
  for (const auto& [key, value] : parameters)
    if (key == name) return value;
  throw std::logic_error("the route has no parameter " + std::string(name));
}

std::optional<std::string> Call::query_value(std::string_view name) const {
  for (const auto& [key, value] : query)
    if (key == name) return value;
  return std::nullopt;
}

JsonDocument Call::json() const { return JsonDocument(SourceFile("request", body.empty() ? "{}" : body)); }

const Route& Router::find(std::string_view method, std::string_view target, Call& call) const {
  const std::string_view path = take_until(target, '?');
  std::string allowed;
  for (const Route& route : routes_) {
    if (!matches(route.pattern, path, nullptr)) continue;
    if (route.method != (method == "HEAD" ? "GET" : method)) {
      add_to_list(allowed, route.method);
      continue;
    }
    matches(route.pattern, path, &call.parameters);
    while (!target.empty()) {
      std::string_view value = take_until(target, '&');
      const std::string_view key = take_until(value, '=');
      call.query.emplace_back(percent_decoded(key), percent_decoded(value));
    }
    return route;
  }
  if (allowed.empty()) throw Refusal{404, "unknown_route", "there is nothing at " + in_quotes(path)};
  throw Refusal{405, "wrong_method", "this address takes " + allowed, {{"Allow", allowed}}};
}

} // namespace cairn::server
