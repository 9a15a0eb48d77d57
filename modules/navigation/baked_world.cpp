// The sections of the baked format. See docs/formats.md.
module cairn.navigation;

import cairn.core;
import cairn.registry;
import cairn.search;
import cairn.std;

namespace cairn {
namespace {

constexpr StoredFormat baked_format{
    "baked world", {0x89, 'C', 'A', 'I', 'R', 'N', '\r', '\n'}, BakedWorld::format_version};

} // namespace

Error damaged_bake(std::string_view cause) { return baked_format.damaged(cause); }

void Navigator::bake(Vector<std::uint8_t>& bytes, Bytes notes) const {
  Vector<std::uint8_t> section(host_.memory);
  Vector<std::uint8_t> content(host_.memory);
  ByteWriter section_writer(section);
  ByteWriter content_writer(content);
  content_writer.put<WorldKind>(world().kind());
  world().write(section_writer);
  content_writer.put_block(section);
  content_writer.put_text(plugin_in_use(Search::interface_name));
  section.clear();
  search_->save(section_writer);
  content_writer.put_block(section);
  if (!notes.empty()) content_writer.put_block(notes);

  baked_format.wrap(world().baked_version(), content, bytes);
}

Result<BakedWorld> BakedWorld::open(Bytes bytes) {
  const Result<Bytes> content = baked_format.unwrap(bytes);
  if (!content) return content.error();
  ByteReader reader(*content);
  BakedWorld baked;
  baked.kind_ = reader.take<WorldKind>();
  baked.world_ = reader.take_block();
  baked.search_ = reader.take_text();
  baked.tables_ = reader.take_block();
  if (!reader.rest().empty()) baked.notes_ = reader.take_block();
  if (!reader.intact()) return damaged_bake("a section is cut short");
  return baked;
}

bool BakedWorld::holds_world_of(const Navigator& navigator) const {
  Vector<std::uint8_t> bytes(navigator.host().memory);
  ByteWriter writer(bytes);
  navigator.world().write(writer);
  return kind_ == navigator.world().kind() &&
         std::equal(bytes.begin(), bytes.end(), world_.begin(), world_.end());
}

Result<Owned<Navigator>> BakedWorld::load(const Registry& registry, GraphOptions options,
                                          Options search_options,
                                          std::span<const WorldReader> readers) const {
  // The search is chosen last, since it must suit the world as it was saved.
  const std::string_view asked = std::exchange(options.search, {});
  ByteReader reader(world_);
  Result<Owned<Navigator>> navigator = damaged_bake("it holds no known kind of world");
  for (const WorldReader& known : readers)
    if (known.kind == kind_) navigator = known.read(registry, reader, options);
  if (!navigator) return navigator;
  if (!reader.intact() || !reader.rest().empty()) return damaged_bake("its world has the wrong size");
  // If the baked search is absent or no longer fits, the default still opens the world.
  const Result<> used =
      (*navigator)->use(Search::interface_name, asked.empty() ? search_ : asked, search_options);
  if (!used && (!asked.empty() || !search_options.empty())) return used.error();
  if (!used) options.host.notice(used.error().message);
  restore_tables(**navigator);
  return navigator;
}

void BakedWorld::restore_tables(Navigator& navigator) const {
  ByteReader tables(tables_);
  navigator.restore_tables(tables);
}

} // namespace cairn
