export module cairn.registry:options;

import cairn.core;
import cairn.std;

export namespace cairn {

/// An option that a plugin accepts: a number in a range, or one of `words`.
struct OptionSpec {
  std::string_view name;
  std::string_view description;
  /// The default number, or the index of the default word.
  double preset = 0;
  double least = 0;
  double most = max_magnitude;
  bool whole = false;
  std::span<const std::string_view> words = {};
};

/// A value that a caller gives for an option.
struct Option {
  constexpr Option(std::string_view option, double value) : name(option), number(value) {}
  constexpr Option(std::string_view option, std::string_view value) : name(option), word(value) {}

  std::string_view name;
  double number = 0;
  std::string_view word;
};

/// A view of options, for passing as an argument: `{{"samples", 4}, {"radius", 0.5}}`.
class Options : public std::span<const Option> {
public:
  using span::span;
  constexpr Options() = default;
  constexpr Options(std::initializer_list<Option> options) : span(options.begin(), options.size()) {}
};

/// A checked value for each of a plugin's options.
class Settings {
public:
  static constexpr std::size_t max_options = 12;

  /// Refuses unknown names and values out of range, and fills in the defaults.
  static Result<Settings> resolve(std::span<const OptionSpec> specs, Options given,
                                  const void* plugin_data = nullptr);

  /// `name` must be one of the plugin's own options.
  [[nodiscard]] double number(std::string_view name) const;
  /// A whole number, or the index of the chosen word.
  [[nodiscard]] std::size_t whole(std::string_view name) const {
    return static_cast<std::size_t>(number(name));
  }
  [[nodiscard]] const void* plugin_data() const { return plugin_data_; }

private:
  std::span<const OptionSpec> specs_;
  const void* plugin_data_ = nullptr;
  std::array<double, max_options> values_{};
};

} // namespace cairn
