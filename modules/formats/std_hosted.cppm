/// The standard library for the file formats and the programs: `cairn.std`, and what an engine must do
/// without.
module;
#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <exception>
#include <filesystem>
#include <format>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <numbers>
#include <numeric>
#include <queue>
#include <random>
#include <set>
#include <shared_mutex>
#include <stdexcept>
#include <string>
#include <system_error>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <variant>

export module cairn.std.hosted;

export import cairn.std;

export namespace std {

// Numbers
using std::atan2, std::copysign, std::cos, std::fmod, std::hypot, std::pow, std::sin, std::tan;
using std::cmp_equal, std::cmp_greater, std::cmp_greater_equal, std::cmp_less, std::uintmax_t;
using std::gcd, std::isfinite, std::llround, std::nan, std::round;
using std::mt19937, std::mt19937_64, std::random_device, std::uniform_real_distribution;

// Containers and text
using std::deque, std::list, std::map, std::multimap, std::priority_queue, std::set, std::unordered_map;
using std::distance, std::fill_n, std::less, std::next, std::prev, std::ssize;
using std::from_chars, std::from_chars_result, std::stoi, std::stoul, std::stoull, std::to_chars;
using std::get, std::get_if, std::holds_alternative, std::variant;

// Objects and types
using std::bind_front, std::function, std::shared_lock, std::shared_mutex, std::try_to_lock;
using std::decay_t, std::is_arithmetic_v, std::is_floating_point_v, std::is_invocable_v, std::is_same_v;
using std::enable_shared_from_this, std::free, std::make_shared, std::make_unique, std::malloc, std::weak_ptr;

// Errors
using std::bad_alloc, std::exception, std::logic_error, std::runtime_error;
using std::current_exception, std::exception_ptr, std::rethrow_exception;
using std::errc, std::error_code, std::generic_category;

// Streams and the system
using std::cerr, std::cout, std::flush, std::ifstream, std::ios, std::ofstream, std::streamsize;
using std::clock, std::clock_t, std::getenv, std::signal, std::time, std::time_t, std::tm;
using std::fprintf, std::fputs, std::printf, std::puts, std::setvbuf;

// These have more overloads here than in `cairn.std`.
using std::erase_if, std::swap;

namespace chrono {
using std::chrono::duration_cast, std::chrono::milliseconds, std::chrono::minutes, std::chrono::seconds;
using std::chrono::system_clock;
} // namespace chrono

namespace filesystem {
using std::filesystem::absolute, std::filesystem::canonical, std::filesystem::weakly_canonical;
using std::filesystem::begin, std::filesystem::end;
using std::filesystem::create_directories, std::filesystem::equivalent, std::filesystem::exists;
using std::filesystem::directory_entry, std::filesystem::directory_iterator, std::filesystem::path;
using std::filesystem::file_size, std::filesystem::file_time_type, std::filesystem::last_write_time;
using std::filesystem::is_directory, std::filesystem::is_regular_file;
} // namespace filesystem

namespace numbers {
using std::numbers::pi;
} // namespace numbers

namespace ranges {
using std::ranges::all_of, std::ranges::any_of, std::ranges::none_of;
using std::ranges::binary_search, std::ranges::find, std::ranges::find_if, std::ranges::lower_bound;
using std::ranges::count, std::ranges::count_if;
using std::ranges::equal, std::ranges::includes, std::ranges::is_sorted;
using std::ranges::fill, std::ranges::replace, std::ranges::reverse;
using std::ranges::max_element, std::ranges::minmax;
using std::ranges::sort, std::ranges::stable_sort;
} // namespace ranges

} // namespace std

export namespace cairn {
using std::operator==, std::operator!=, std::operator<=>, std::operator<<, std::operator|;
} // namespace cairn

namespace cairn {

std::string format_arguments(std::string_view pattern, std::format_args arguments);

/// `std::format`, whose formatters are compiled once instead of in every file that calls it.
export template <class... Arguments>
std::string formatted(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return format_arguments(pattern.get(), std::make_format_args(arguments...));
}

} // namespace cairn
