/// From a document to a world that answers queries.
export module cairn.formats:loading;

import cairn.core;
import cairn.grid;
import cairn.navigation;
import cairn.registry;
import :documents;
import :world_options;

export namespace cairn {

Result<Owned<Navigator>> build_world(const Registry& registry, const Document& document,
                                     const WorldOptions& options = {});

/// From polygons, a scene or a grid, whose cell (x, y) becomes the square with that low corner.
Result<Owned<MeshNavigator>> build_mesh(const Registry& registry, const Document& document,
                                        const WorldOptions& options = {});

/// A node for each free cell, at (x, y) and numbered row by row, with an edge for each move.
GraphData graph_of_cells(const Grid& grid);

} // namespace cairn

namespace cairn {

Result<Owned<Navigator>> build_baked(const Registry& registry, const BakedWorld& baked,
                                     const WorldOptions& options);

} // namespace cairn
