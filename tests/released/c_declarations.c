/* Holds cairn.h to a release's declarations, which DECLARATIONS names. A struct may grow at its end. */
#include <cairn.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names. */
#define HAS_TYPE(value, type) __builtin_types_compatible_p(__typeof__(value), type)
#define SAME(name, holds) _Static_assert(holds, #name " is not as it was released")

#define CONSTANT(name, value) SAME(name, (name) == (value))
#define TYPE(name, ...) SAME(name, __builtin_types_compatible_p(name, __VA_ARGS__))
#define FIELD(type, field)                                                                                   \
  SAME(type.field, HAS_TYPE(((type*)0)->field, __typeof__(((struct old_##type*)0)->field)) &&                \
                       offsetof(type, field) == offsetof(struct old_##type, field))
/* The pointer makes the linker look for the function too. */
#define FUNCTION(result, name, parameters)                                                                   \
  SAME(name, HAS_TYPE(name, result parameters));                                                             \
  __typeof__(name)* const volatile old_##name __attribute__((used, retain)) = name
/* NOLINTEND(bugprone-macro-parentheses) */

#include DECLARATIONS

int main(void) { return 0; }
