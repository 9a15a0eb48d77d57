module cairn.registry;

import cairn.core;
import cairn.std;

namespace cairn {
namespace {

std::size_t option_index(std::span<const OptionSpec> specs, std::string_view name) {
  std::size_t index = 0;
  while (index < specs.size() && specs[index].name != name) ++index;
  return index;
}

Result<double> option_value(const OptionSpec& spec, const Option& option) {
  const auto refuse = [&](const std::string& wanted) {
    const std::string given = option.word.empty() ? number_text(option.number) : std::string(option.word);
    return invalid_argument("option '" + std::string(spec.name) + "' must be " + wanted + ", not " + given);
  };
  if (!spec.words.empty()) {
    const auto found = std::find(spec.words.begin(), spec.words.end(), option.word);
    if (found != spec.words.end()) return static_cast<double>(found - spec.words.begin());
    std::string words;
    for (const std::string_view word : spec.words) add_to_list(words, word);
    return refuse("one of " + words);
  }
  const bool fits = option.word.empty() && option.number >= spec.least && option.number <= spec.most;
  if (fits && (!spec.whole || std::floor(option.number) == option.number)) return option.number;
  return refuse((spec.whole ? "a whole number from " : "a number from ") + number_text(spec.least) + " to " +
                number_text(spec.most));
}

} // namespace

Result<Settings> Settings::resolve(std::span<const OptionSpec> specs, Options given,
                                   const void* plugin_data) {
  Settings settings;
  settings.specs_ = specs;
  settings.plugin_data_ = plugin_data;
  for (std::size_t index = 0; index < specs.size(); ++index) settings.values_[index] = specs[index].preset;
  for (const Option& option : given) {
    const std::size_t index = option_index(specs, option.name);
    if (index == specs.size()) {
      std::string names;
      for (const OptionSpec& spec : specs) add_to_list(names, spec.name);
      return invalid_argument("there is no option '" + std::string(option.name) + "'; it has " +
                              (names.empty() ? "none" : names));
    }
    const Result<double> value = option_value(specs[index], option);
    if (!value) return value.error();
    settings.values_[index] = *value;
  }
  return settings;
}

double Settings::number(std::string_view name) const {
  const std::size_t index = option_index(specs_, name);
  if (index == specs_.size()) std::abort();
  return values_[index];
}

} // namespace cairn
