// The frame that baked worlds and saved crowds share. See docs/formats.md.
#pragma once

#include <cstddef>
#include <string>

namespace cairn::fuzz {

inline constexpr std::size_t checksum_at = 12;
inline constexpr std::size_t length_size = 8;
inline constexpr std::size_t content_at = checksum_at + 4 + length_size;

/// Writes the length of the block from `start` to `end` in front of it.
void close_block(std::string& bytes, std::size_t start, std::size_t end);
/// Makes the length and the checksum fit the content, so that a mutation gets past them.
void mend_frame(std::string& bytes);

} // namespace cairn::fuzz
