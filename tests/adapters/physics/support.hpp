// What the tests of both adapters share. They are C++11, as the adapters promise to be.
#pragma once

#include <cairn.h>
#include <cmath>
#include <random>

#include "../c_check.h"

/// A context and one world in it.
struct Stage {
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage() {
    cairn_world_destroy(world);
    cairn_context_destroy(context);
  }

  /// It has no points if there is none.
  cairn_path path(cairn_vec3 from, cairn_vec3 to) const {
    const cairn_request request = cairn_request_defaults(cairn_end_at(from), cairn_end_at(to));
    cairn_path found;
    cairn_find(world, &request, &found);
    return found;
  }

  cairn_context* context = cairn_context_create(nullptr);
  cairn_world* world = nullptr;
};

inline float between(std::mt19937& random, float low, float high) {
  return low + (high - low) * static_cast<float>(random() % 10001) / 10000;
}

inline bool is_near(double value, double expected, double tolerance) {
  if (std::abs(value - expected) > tolerance) printf("%g is not %g\n", value, expected);
  return std::abs(value - expected) <= tolerance;
}
