export module cairn.core:components;

import cairn.std;
import :memory;

export namespace cairn {

/// Labels for the connected parts of a world, merged in nearly constant time. A cut is only noted:
/// different labels prove that there is no path, while equal ones promise nothing.
class ComponentLabels {
public:
  using Label = std::uint32_t;

  explicit ComponentLabels(Memory memory) : sets_(memory) {}

  /// How many labels have been made, merged ones included.
  [[nodiscard]] inline std::size_t size() const { return sets_.size(); }
  void reserve(std::size_t labels) { sets_.reserve(labels); }
  void clear() { sets_.clear(); }

  inline Label make() {
    const auto label = static_cast<Label>(sets_.size());
    sets_.push_back({label, 0, false});
    return label;
  }

  /// One that stands for the same part as `label` until it is `split` off.
  inline Label make_within(Label label) {
    sets_.push_back({root(label), 0, false});
    return static_cast<Label>(sets_.size() - 1);
  }
  inline void split(Label label, bool cut) { sets_[label] = {label, 0, cut}; }

  /// The label that this one was merged into. It changes nothing, so readers may share it.
  [[nodiscard]] inline Label root(Label label) const {
    while (sets_[label].parent != label) label = sets_[label].parent;
    return label;
  }

  inline Label merge(Label a, Label b) {
    a = root(a);
    b = root(b);
    if (a == b) return a;
    if (sets_[a].height < sets_[b].height) std::swap(a, b);
    if (sets_[a].height == sets_[b].height) ++sets_[a].height;
    sets_[b].parent = a;
    sets_[a].cut = sets_[a].cut || sets_[b].cut;
    return a;
  }

  inline void note_cut(Label label) { sets_[root(label)].cut = true; }
  /// Whether the label may cover more than one part.
  [[nodiscard]] inline bool was_cut(Label label) const { return sets_[root(label)].cut; }

private:
  struct Set {
    Label parent;
    std::uint8_t height;
    bool cut;
  };

  Vector<Set> sets_;
};

} // namespace cairn
