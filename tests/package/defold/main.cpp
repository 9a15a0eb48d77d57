// A stand-in for Defold's engine: it starts the extension, and runs a Lua script that plays the game's part.
// UPDATE_FREQUENCY in the environment is the project setting display.update_frequency.
#include <cmath>
#include <cstdlib>

#include "world.h"

extern "C" {
#include <lualib.h>
}

#include "../../support/run_script.h"

extern const dmExtension::Callbacks GraphPathfinder;

using namespace stand_in;

namespace {

dmVMath::Vector3 vector_at(lua_State* lua, int x, float z = 0) {
  return {static_cast<float>(luaL_checknumber(lua, x)), static_cast<float>(luaL_checknumber(lua, x + 1)), z};
}

/// In the newest collection that is loaded. It is created if need be.
Object& object_named(const char* name) {
  auto collection = world.collections.rbegin();
  while (!collection->alive) ++collection;
  Object*& object = collection->objects[hash(name)];
  if (object == nullptr || !object->alive) {
    world.objects.push_back(Object{&*collection, hash(name), {0, 0, 0}, {0, 0, 0}, true});
    object = &world.objects.back();
  }
  return *object;
}

int set_object(lua_State* lua) {
  Object& object = object_named(luaL_checkstring(lua, 1));
  object.position = vector_at(lua, 2);
  object.world_position = vector_at(lua, 4);
  return 0;
}

int delete_object(lua_State* lua) {
  object_named(luaL_checkstring(lua, 1)).alive = false;
  return 0;
}

/// What follows runs as that object's script, or without a name as a render script.
int run_as(lua_State* lua) {
  world.running = lua_isnoneornil(lua, 1) ? nullptr : &object_named(luaL_checkstring(lua, 1));
  return 0;
}

int load_collection(lua_State* /*lua*/) {
  world.collections.emplace_back();
  return 0;
}

int unload_collection(lua_State* /*lua*/) {
  world.collections.back().alive = false;
  for (Object& object : world.objects) object.alive = object.alive && object.collection->alive;
  return 0;
}

/// Takes a stream's name, its components, its stride, and then the values.
int new_buffer(lua_State* lua) {
  const auto size = [&](int index) { return static_cast<uint32_t>(luaL_checkinteger(lua, index)); };
  world.buffers.push_back(Buffer{hash(luaL_checkstring(lua, 1)), size(2), size(3), {}});
  for (int index = 4; index <= lua_gettop(lua); ++index)
    world.buffers.back().values.push_back(static_cast<float>(lua_tonumber(lua, index)));
  lua_pushlightuserdata(lua, &world.buffers.back());
  return 1;
}

int frame(lua_State* lua) {
  world.microseconds += static_cast<uint64_t>(std::llround(luaL_checknumber(lua, 1) * 1e6));
  Object* const running = world.running;
  world.running = nullptr;
  dmExtension::Params params{lua};
  GraphPathfinder.update(&params);
  if (world.running != nullptr) fault("left another script as the running one");
  world.running = running;
  return 0;
}

int take_log(lua_State* lua) {
  lua_pushstring(lua, world.log.c_str());
  world.log.clear();
  return 1;
}

int is_vector3(lua_State* lua) {
  lua_pushboolean(lua, luaL_testudata(lua, 1, vector_type) != nullptr ? 1 : 0);
  return 1;
}

int new_vector3(lua_State* lua) {
  dmScript::PushVector3(lua, vector_at(lua, 1, static_cast<float>(luaL_checknumber(lua, 3))));
  return 1;
}

int read_axis(lua_State* lua) {
  const char* const axes[] = {"x", "y", "z", nullptr};
  const auto& vector = *static_cast<dmVMath::Vector3*>(luaL_checkudata(lua, 1, vector_type));
  const float values[] = {vector.getX(), vector.getY(), vector.getZ()};
  lua_pushnumber(lua, values[luaL_checkoption(lua, 2, nullptr, axes)]);
  return 1;
}

void define_globals(lua_State* lua) {
  const luaL_Reg engine[] = {{"set_object", set_object},
                             {"delete_object", delete_object},
                             {"run_as", run_as},
                             {"load_collection", load_collection},
                             {"unload_collection", unload_collection},
                             {"new_buffer", new_buffer},
                             {"frame", frame},
                             {"take_log", take_log},
                             {"is_vector3", is_vector3},
                             {nullptr, nullptr}};
  const luaL_Reg vmath[] = {{"vector3", new_vector3}, {nullptr, nullptr}};
  luaL_register(lua, "engine", engine);
  luaL_register(lua, "vmath", vmath);
  luaL_newmetatable(lua, vector_type);
  lua_pushcfunction(lua, read_axis);
  lua_setfield(lua, -2, "__index");
  lua_settop(lua, 0);
}

} // namespace

int main(int count, char** words) {
  Settings settings;
  if (const char* hertz = std::getenv("UPDATE_FREQUENCY"))
    settings.numbers["display.update_frequency"] = std::stoi(hertz);
  world.collections.emplace_back();
  world.running = &object_named("/controller");

  dmExtension::AppParams app{&settings};
  dmExtension::Params params{luaL_newstate()};
  luaL_openlibs(params.m_L);
  define_globals(params.m_L);
  GraphPathfinder.start_app(&app);
  GraphPathfinder.initialize(&params);
  const int status = run_script(params.m_L, count, words);
  GraphPathfinder.finalize(&params);
  if (world.references != 0) fault("leaked a Lua reference");
  lua_close(params.m_L);
  GraphPathfinder.end_app(&app);
  return status;
}
