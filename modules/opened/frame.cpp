module cairn.opened;

import cairn.core;
import cairn.grid;
import cairn.std;

namespace cairn {
namespace {

constexpr std::string_view frame_name = "frame 1";

} // namespace

void FileFrame::write(ByteWriter& writer) const {
  writer.put_text(frame_name);
  writer.put<std::int32_t>(origin.x);
  writer.put<std::int32_t>(origin.y);
  writer.put<std::uint8_t>(y_up ? 1 : 0);
  writer.put<std::uint8_t>(of_cells ? 1 : 0);
}

FileFrame FileFrame::read(Bytes notes, WorldKind kind) {
  ByteReader reader(notes);
  if (reader.take_text() != frame_name) return usual_for(kind);
  const auto coordinate = [&] {
    return std::clamp(reader.take<std::int32_t>(), -max_cell_coordinate, max_cell_coordinate);
  };
  return {{coordinate(), coordinate()}, reader.take<std::uint8_t>() != 0, reader.take<std::uint8_t>() != 0};
}

} // namespace cairn
