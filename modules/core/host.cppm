export module cairn.core:host;

import cairn.std;
import :memory;

export extern "C++" {
  namespace cairn {

  /// Receives notices that no status carries, such as a search falling back to another.
  class Log {
  public:
    virtual ~Log() = default;
    virtual void write(std::string_view line) = 0;
  };

  } // namespace cairn
}

export namespace cairn {

/// What the embedding program lends to Cairn. Both parts are optional and must outlive their users.
struct Host {
  Memory memory;
  Log* log = nullptr;

  void notice(std::string_view line) const {
    if (log != nullptr) log->write(line);
  }
};

} // namespace cairn
