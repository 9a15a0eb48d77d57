module;
#include <format>

module cairn.std.hosted;

std::string cairn::format_arguments(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}
