// What a harness offers to libFuzzer's entry points, and to the replay that stands in for them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::fuzz {

struct Target {
  std::string name;
  /// Ends the program on a fault. Returns false for an input that is sound, but too slow to be worth
  /// mutating.
  std::function<bool(std::string_view input)> run;
  std::function<std::vector<std::string>()> seeds;
};

/// Each harness defines this.
std::vector<Target> list_targets();

/// Ends the program unless the claim holds.
void require(bool holds, std::string_view claim);

/// Allows for the order in which searches add.
inline bool same_cost(double a, double b) {
  return a == b || std::abs(a - b) <= 1e-9 * std::max(1.0, std::min(a, b));
}

/// The checkout.
std::filesystem::path source_folder();
/// At any depth, sorted. A folder that does not exist has none.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder);
std::string contents_of(const std::filesystem::path& file);
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Seeds for a harness that takes any bytes for a sequence of calls.
std::vector<std::string> random_inputs();
/// With one of its numbers replaced, often by an extreme one. Unlike most mutations, this leaves a text's
/// syntax whole.
std::string with_another_number(std::string_view input, unsigned seed);
/// The target's seeds, and its kept findings.
std::vector<std::string> known_inputs(const Target& target);

} // namespace cairn::fuzz
