#include "frame.hpp"

#include <boost/crc.hpp>
#include <cstdint>

namespace cairn::fuzz {
namespace {

void overwrite(std::string& bytes, std::size_t at, std::size_t size, std::uint64_t number) {
  for (std::size_t byte = 0; byte < size; ++byte) bytes[at + byte] = static_cast<char>(number >> 8 * byte);
}

} // namespace

void close_block(std::string& bytes, std::size_t start, std::size_t end) {
  overwrite(bytes, start - length_size, length_size, end - start);
}

void mend_frame(std::string& bytes) {
  if (bytes.size() < content_at) return;
  close_block(bytes, content_at, bytes.size());
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data() + content_at, bytes.size() - content_at);
  overwrite(bytes, checksum_at, 4, crc.checksum());
}

} // namespace cairn::fuzz
