module;
#include <algorithm>
#include <boost/crc.hpp>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

module cairn.navigation;

import cairn.core;

namespace cairn {

std::uint32_t checksum_of(Bytes bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return static_cast<std::uint32_t>(crc.checksum());
}

void StoredFormat::wrap(std::uint32_t version, Bytes content, Vector<std::uint8_t>& bytes) const {
  bytes.insert(bytes.end(), signature.begin(), signature.end());
  ByteWriter writer(bytes);
  writer.put<std::uint32_t>(version);
  writer.put<std::uint32_t>(checksum_of(content));
  writer.put_block(content);
}

Result<Bytes> StoredFormat::unwrap(Bytes bytes) const {
  const Bytes start = bytes.first(std::min(bytes.size(), signature.size()));
  if (!std::equal(start.begin(), start.end(), signature.begin()))
    return Error{Status::bad_file, "this is not a " + std::string(name)};
  ByteReader frame(bytes.subspan(start.size()));
  const auto version = frame.take<std::uint32_t>();
  if (version > newest_version)
    return Error{Status::bad_file, "the " + std::string(name) + " has format version " +
                                       std::to_string(version) + ", which is newer than this Cairn's " +
                                       std::to_string(newest_version)};
  const auto checksum = frame.take<std::uint32_t>();
  const Bytes content = frame.take_block();
  if (!frame.intact()) return Error{Status::bad_file, "the " + std::string(name) + " is cut short"};
  if (!frame.rest().empty()) return damaged("something follows its end");
  if (version == 0 || checksum != checksum_of(content)) return damaged("its checksum does not match");
  return content;
}

Error StoredFormat::damaged(std::string_view cause) const {
  return {Status::bad_file, "the " + std::string(name) + " is damaged: " + std::string(cause)};
}

} // namespace cairn
