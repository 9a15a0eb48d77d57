#include "target.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>

namespace cairn::fuzz {

void require(bool holds, std::string_view claim) {
  if (holds) return;
  std::fprintf(stderr, "FAILED: %.*s\n", static_cast<int>(claim.size()), claim.data());
  std::abort();
}

std::filesystem::path source_folder() { return CAIRN_SOURCE; }

std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  if (!std::filesystem::exists(folder)) return files;
  for (const std::filesystem::directory_entry& entry : std::filesystem::recursive_directory_iterator(folder))
    if (entry.is_regular_file()) files.push_back(entry.path());
  std::sort(files.begin(), files.end());
  return files;
}

std::string contents_of(const std::filesystem::path& file) {
  std::string bytes(std::filesystem::file_size(file), '\0');
  std::ifstream stream(file, std::ios::binary);
  require(stream.read(bytes.data(), static_cast<std::streamsize>(bytes.size())).good(),
          "can read " + file.string());
  return bytes;
}

void write_file(const std::filesystem::path& file, std::string_view bytes) {
  std::ofstream stream(file, std::ios::binary);
  require(stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush().good(),
          "can write " + file.string());
}

std::vector<std::string> random_inputs() {
  std::mt19937 random(1);
  std::vector<std::string> inputs(100);
  for (std::string& input : inputs) {
    input.resize(200 + random() % 800);
    for (char& byte : input) byte = static_cast<char>(random());
  }
  return inputs;
}

std::string with_another_number(std::string_view input, unsigned seed) {
  static constexpr std::array extremes{"0",          "-1",       "0.5",   "0.0002",     "1e-9",
                                       "1e-300",     "300",      "16384", "122070",     "-122070",
                                       "1048576",    "16777216", "1e9",   "2147483647", "-2147483648",
                                       "4294967295", "1e19",     "1e100", "-1e100"};
  constexpr std::string_view digits = "0123456789";
  std::vector<std::string_view> numbers;
  for (std::size_t at = input.find_first_of(digits); at < input.size();
       at = input.find_first_of(digits, at)) {
    if (at > 0 && input[at - 1] == '-') --at;
    numbers.push_back(input.substr(at, input.find_first_not_of("0123456789.e", at + 1) - at));
    at += numbers.back().size();
  }
  std::string changed(input);
  if (numbers.empty()) return changed;
  std::mt19937 random(seed);
  const std::string_view number = numbers[random() % numbers.size()];
  return changed.replace(static_cast<std::size_t>(number.data() - input.data()), number.size(),
                         random() % 2 == 0 ? std::to_string(random() % 32)
                                           : extremes.at(random() % extremes.size()));
}

std::vector<std::string> known_inputs(const Target& target) {
  std::vector<std::string> inputs = target.seeds();
  for (const std::filesystem::path& file : files_under(source_folder() / "tests/fuzz/findings" / target.name))
    inputs.push_back(contents_of(file));
  return inputs;
}

} // namespace cairn::fuzz
