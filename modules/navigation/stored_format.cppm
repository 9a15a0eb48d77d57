export module cairn.navigation:stored_format;

import cairn.core;
import cairn.std;

export namespace cairn {

/// CRC-32.
std::uint32_t checksum_of(Bytes bytes);

/// The frame round a baked world or a saved crowd: a signature, a version, a checksum and the content.
struct StoredFormat {
  /// For messages.
  std::string_view name;
  /// Its line endings show a transfer that treated the file as text.
  std::array<std::uint8_t, 8> signature;
  std::uint32_t newest_version;

  /// Appends to `bytes`.
  void wrap(std::uint32_t version, Bytes content, Vector<std::uint8_t>& bytes) const;
  /// Refuses, with the reason, bytes that are cut short, damaged or of a newer version.
  [[nodiscard]] Result<Bytes> unwrap(Bytes bytes) const;
  [[nodiscard]] Error damaged(std::string_view cause) const;
};

} // namespace cairn
