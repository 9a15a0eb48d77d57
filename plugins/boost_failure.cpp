// Without exceptions Boost calls these. Arguments are checked first, so only exhausted memory gets here.
// They are alone in this file so that a program's own definitions win when it links statically.
#include <boost/throw_exception.hpp>
#include <cstdlib>
#include <exception>

#ifdef BOOST_NO_EXCEPTIONS
namespace boost {

void throw_exception(const std::exception& /*failure*/) { std::abort(); }
void throw_exception(const std::exception& /*failure*/, const source_location& /*place*/) { std::abort(); }

} // namespace boost
#endif
