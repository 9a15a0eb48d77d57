/// The options of requests and agents, as keys of a JSON object.
export module cairn.server:options;

import cairn.core;
import cairn.formats;
import cairn.std.hosted;

export namespace cairn::server {

/// Refuses a key that is neither among `keys` nor an option that the calls take.
template <class Target>
void check_keys(const JsonValue& object, std::string_view what, std::vector<std::string_view> keys,
                std::span<const CallOption<Target>> options, CallSet calls) {
  for (const CallOption<Target>& option : options)
    if ((option.taken_by & calls) != 0) keys.push_back(option.name);
  object.check_keys(what, {}, keys);
}

/// The keys have been checked.
template <class Target>
void read_options(const JsonValue& object, std::span<const CallOption<Target>> options, Target& target) {
  for (const CallOption<Target>& option : options) {
    const std::optional<JsonValue> given = object.find({option.name});
    if (!given) continue;
    double value = 0;
    if (option.type == OptionType::flag)
      value = given->flag(option.name) ? 1 : 0;
    else if (option.type == OptionType::count)
      value = static_cast<double>(given->whole(option.name, static_cast<std::int64_t>(option.least),
                                               static_cast<std::int64_t>(option.most)));
    else
      value = given->number(option.name);
    if (const Result<> fits = option.check(value); !fits) given->fail(fits.error().message);
    option.store(target, value);
  }
}

} // namespace cairn::server
