/// The part of the standard library that the engine uses, as `import std` would give it in C++23. A file that
/// included these headers itself would spend most of its build on them. To use another name, add it here.
module;
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cmath>
#include <concepts>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

export module cairn.std;

export using ::operator new;

export namespace std {

// Numbers
using std::abs, std::ceil, std::floor, std::frexp, std::ilogb, std::ldexp, std::lround, std::sqrt;
using std::countl_one, std::countl_zero, std::countr_zero, std::endian, std::numeric_limits, std::popcount;
using std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::ptrdiff_t;
using std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, std::size_t, std::uintptr_t;

// Containers and text
using std::array, std::initializer_list, std::span, std::to_array, std::vector;
using std::get, std::make_tuple, std::nullopt, std::optional, std::pair, std::tuple_element, std::tuple_size;
using std::snprintf, std::string, std::string_view, std::to_string;

// Algorithms
using std::all_of, std::any_of, std::count, std::equal, std::is_permutation, std::none_of;
using std::clamp, std::greater, std::less, std::less_equal, std::max, std::min, std::min_element;
using std::copy, std::copy_n, std::fill, std::iter_swap, std::memcpy, std::reverse, std::rotate;
using std::erase, std::erase_if, std::remove, std::remove_if, std::unique;
using std::find, std::find_if, std::find_if_not, std::lower_bound, std::partition_point;
using std::make_heap, std::nth_element, std::pop_heap, std::push_heap, std::sort;

// Objects and types
using std::abort, std::exchange, std::forward, std::move, std::swap;
using std::conditional_t, std::is_standard_layout_v, std::same_as, std::true_type, std::type_identity_t;
using std::destroy_at, std::max_align_t, std::shared_ptr, std::unique_ptr;
using std::is_enum_v, std::is_integral_v;

// Threads
using std::atomic, std::condition_variable, std::lock_guard, std::mutex, std::thread, std::unique_lock;

// What the compiler itself looks for
using std::partial_ordering, std::strong_ordering, std::weak_ordering;

namespace chrono {
using std::chrono::duration, std::chrono::steady_clock;
} // namespace chrono

} // namespace std

// Not in `std`, where clang would confuse these with the friends of its templates. So a namespace inside
// `cairn` declares no operator but as a friend or a member, since any other would hide these.
export namespace cairn {

using std::operator==, std::operator!=, std::operator<, std::operator<=, std::operator>, std::operator>=;
using std::operator<=>, std::operator+, std::operator-;
using std::chrono::operator==, std::chrono::operator<, std::chrono::operator<=, std::chrono::operator>;
using std::chrono::operator>=, std::chrono::operator+, std::chrono::operator-;

// Those of libstdc++'s iterators
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE < 16
using __gnu_cxx::operator==, __gnu_cxx::operator<=>, __gnu_cxx::operator+, __gnu_cxx::operator-;
#endif

} // namespace cairn
