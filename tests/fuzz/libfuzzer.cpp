// libFuzzer's entry points. It passes over options with two dashes, which are read here:
//   --list             prints the harness's targets
//   --target=NAME      chooses one
//   --seeds=FOLDER     first writes its seeds and kept findings there
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <span>

#include "target.hpp"

using namespace cairn::fuzz;

namespace {

Target chosen;

std::optional<std::string_view> option(std::span<char*> words, std::string_view start) {
  for (const std::string_view word : words)
    if (word.starts_with(start)) return word.substr(start.size());
  return std::nullopt;
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::span words(*arguments, static_cast<std::size_t>(*count));
  const bool listing = option(words, "--list").has_value();
  for (const Target& target : list_targets()) {
    if (listing) std::puts(target.name.c_str());
    if (option(words, "--target=") == target.name) chosen = target;
  }
  if (listing) std::exit(0);
  if (!chosen.run) {
    std::fputs("give --target=NAME, with a name from --list\n", stderr);
    std::exit(2);
  }
  if (const std::optional<std::filesystem::path> folder = option(words, "--seeds=")) {
    std::size_t number = 0;
    for (const std::string& input : known_inputs(chosen))
      write_file(*folder / ("seed-" + std::to_string(++number)), input);
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t room,
                                               unsigned seed) {
  char* const text = reinterpret_cast<char*>(bytes);
  const std::string_view input(text, size);
  const bool is_binary = input.find('\0') != std::string_view::npos;
  if (is_binary || seed % 3 == 0) return LLVMFuzzerMutate(bytes, size, room);
  const std::string changed = with_another_number(input, seed);
  return changed == input ? LLVMFuzzerMutate(bytes, size, room) : changed.copy(text, room);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  return chosen.run({reinterpret_cast<const char*>(bytes), size}) ? 0 : -1;
}
