// The stand-in engine's state. Nothing is ever freed, so that any use of a dead handle can be caught.
#pragma once

#include <deque>
#include <dmsdk/sdk.h>
#include <map>
#include <string>
#include <vector>

namespace stand_in {

struct Object {
  Collection* collection;
  dmhash_t id;
  dmVMath::Point3 position;
  dmVMath::Point3 world_position;
  bool alive;
};

struct Collection {
  std::map<dmhash_t, Object*> objects;
  bool alive = true;
};

/// One stream, with other values between its elements.
struct Buffer {
  dmhash_t stream;
  uint32_t components;
  uint32_t stride;
  std::vector<float> values;
};

struct Settings {
  std::map<std::string, int32_t> numbers;
};

struct World {
  /// The first is the main one. The others hang from its proxies.
  std::deque<Collection> collections;
  std::deque<Object> objects;
  std::deque<Buffer> buffers;
  /// The object whose script is running; null in a render script.
  Object* running = nullptr;
  uint64_t microseconds = 1700000000000000;
  std::string log;
  int references = 0;
};

extern World world;

dmhash_t hash(const char* name);
/// The name of the vectors' metatable.
extern const char* const vector_type;
/// Ends the program, as a real engine might or might not.
[[noreturn]] void fault(const char* cause);

} // namespace stand_in
