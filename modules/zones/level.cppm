export module cairn.zones:level;

import cairn.core;
import cairn.std;
import :rays;
import :scan;

export namespace cairn {

/// A raycaster over three corners for each triangle, with Z up. It keeps a copy of them. Rays meet both sides
/// and the edges of a face, and its normal points to where the corners run anticlockwise.
Result<Owned<Raycaster>> make_level_raycaster(std::span<const Vec3> corners, Memory memory = {});

/// Settings for that raycaster, with a box that holds every corner.
ScanSettings settings_for_level(std::span<const Vec3> corners, ScanSettings settings = {});

} // namespace cairn
