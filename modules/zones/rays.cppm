export module cairn.zones:rays;

import cairn.core;
import cairn.std;

export namespace cairn {

/// A segment, with Z up.
struct ScanRay {
  Vec3 from;
  Vec3 to;
};

/// The first surface that a ray meets.
struct ScanHit {
  bool hit = false;
  Vec3 point = {};
  /// Of any length but 0.
  Vec3 normal = {};
};

} // namespace cairn

export extern "C++" {
  namespace cairn {

  /// An engine's physics, as a scan sees it.
  class Raycaster {
  public:
    virtual ~Raycaster() = default;

    /// Sets the hit of each ray that meets something; all are misses at first.
    /// Rays that follow each other lie close together.
    virtual void cast(std::span<const ScanRay> rays, std::span<ScanHit> hits) = 0;
  };

  } // namespace cairn
}
