// Stands in for libFuzzer in the ordinary builds. With no arguments it runs every target over its known
// inputs and some mutations of them, which are the same each time. With TARGET FILE... it runs those files.
#include <cstdio>
#include <random>

#include "target.hpp"

using namespace cairn::fuzz;

namespace {

constexpr std::size_t mutations_per_target = 200;

std::string mutated(std::string input, std::mt19937& random) {
  for (auto edits = 1 + random() % 3; edits > 0 && !input.empty(); --edits) {
    const std::size_t place = random() % input.size();
    const std::size_t source = random() % input.size();
    const std::size_t length = 1 + random() % 8;
    switch (random() % 8) {
    case 0: input[place] = static_cast<char>(random()); break;
    case 1: input[place] = input[source]; break;
    case 2: input.insert(place, input.substr(source, length)); break;
    case 3: input.erase(place, length); break;
    default: input = with_another_number(input, static_cast<unsigned>(random()));
    }
  }
  return input;
}

void replay(const Target& target) {
  const std::vector<std::string> inputs = known_inputs(target);
  std::printf("%s: %zu known inputs\n", target.name.c_str(), inputs.size());
  std::fflush(stdout);
  require(!inputs.empty(), "tests/samples has a file with every format's ending");
  for (const std::string& input : inputs) target.run(input);
  std::mt19937 random(1);
  for (std::size_t round = 0; round < mutations_per_target; ++round)
    target.run(mutated(inputs[round % inputs.size()], random));
}

} // namespace

int main(int count, char** words) {
  bool ran = false;
  for (const Target& target : list_targets()) {
    if (count > 1 && target.name != words[1]) continue;
    if (count <= 2) replay(target);
    for (int index = 2; index < count; ++index) target.run(contents_of(words[index]));
    ran = true;
  }
  require(ran, "there is such a target");
}
