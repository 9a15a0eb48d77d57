// DetourCrowd, with the settings of its demo.
#pragma once

#include <memory>

#include "scenes.hpp"

namespace crowds {

std::unique_ptr<Simulation> detour_crowd(const Scene& scene);

} // namespace crowds
