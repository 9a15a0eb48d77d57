/// How much memory a world would take, and how much it does.
export module cairn.formats:memory_use;

import cairn.core;
import cairn.mesh;
import cairn.std.hosted;
import :documents;
import :mesh_data;
import :world_options;

export namespace cairn {

/// An estimate of the most bytes that it takes to open the document's world and to search it once.
double memory_to_open(const Document& document, const WorldOptions& options);
/// The same for a graph with a node for each of so many cells.
double memory_for_graph_of_cells(std::size_t cells);
/// The most nodes that a scan can find and save within so many bytes.
std::size_t scanned_nodes_within(double bytes);
/// What the document's own lists hold.
std::size_t memory_held_by(const Document& document);

/// Counts what is taken from it, and adds that to a total that several may share. Any thread may use it.
class MeasuringHeap final : public Heap {
public:
  explicit MeasuringHeap(std::atomic<std::size_t>* total = nullptr) : total_(total) {}
  MeasuringHeap(const MeasuringHeap&) = delete;
  MeasuringHeap& operator=(const MeasuringHeap&) = delete;
  ~MeasuringHeap() override { discount(in_use_); }

  void* allocate(std::size_t bytes) override {
    void* block = ::operator new(bytes);
    ++allocations_;
    count(bytes);
    return block;
  }

  void release(void* block, std::size_t bytes) override {
    discount(bytes);
    ::operator delete(block);
  }

  /// For memory that came from elsewhere, and lasts until it is discounted or this ends.
  void count(std::size_t bytes) {
    in_use_ += bytes;
    if (total_ != nullptr) *total_ += bytes;
  }

  void discount(std::size_t bytes) {
    in_use_ -= bytes;
    if (total_ != nullptr) *total_ -= bytes;
  }

  [[nodiscard]] std::size_t in_use() const { return in_use_; }
  [[nodiscard]] std::size_t allocations() const { return allocations_; }

private:
  std::atomic<std::size_t> in_use_ = 0;
  std::atomic<std::size_t> allocations_ = 0;
  std::atomic<std::size_t>* total_;
};

} // namespace cairn

namespace cairn {

double memory_for_mesh(const MeshData& data, const MeshSettings& settings);
double memory_for_mesh(const GridData& cells, const MeshSettings& settings);
/// 0 if it is damaged, which loading will tell.
double memory_for_baked_mesh(Bytes block);

} // namespace cairn
