import cairn.core;
import cairn.formats;
import cairn.navigation;
import cairn.registry;
import cairn.std.hosted;

namespace cairn {
namespace {

constexpr std::array baked_endings{".cairn"};

Document read_baked(const SourceFile& file) {
  BakedData data{{file.bytes().begin(), file.bytes().end()}};
  if (const Result<BakedWorld> baked = BakedWorld::open(data.bytes); !baked)
    file.fail(0, baked.error().message);
  return data;
}

} // namespace

Plugin formats_baked_plugin() {
  return format_plugin<read_baked, baked_endings>("baked", "Worlds with their preprocessing (.cairn)");
}

} // namespace cairn
