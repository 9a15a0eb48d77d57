/// What every reader shares: encodings, line endings, spacing, letter case and numbers.
export module cairn.formats:text;

import cairn.core;
import cairn.std.hosted;

export namespace cairn {

/// What a reader throws. The message names the file, the line and the cause.
struct ReadError {
  std::string message;
};

inline constexpr std::uintmax_t max_file_bytes = std::uintmax_t{4} << 30U;
inline constexpr std::size_t max_file_node_id = 50'000'000;
inline constexpr std::size_t max_file_nesting = 64;
inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;
inline constexpr std::size_t default_max_world_memory = 1024 * mebibyte;

/// The bytes of files that were sent together, by their names in lower case and without folders.
using SentFiles = std::map<std::string, std::string>;

class JsonDocument;

/// A file's bytes, as they are.
class SourceFile {
public:
  /// Throws if it cannot be read.
  explicit SourceFile(std::filesystem::path path);
  SourceFile(std::filesystem::path path, std::string bytes);
  /// Bytes from a stranger. Only `others` lie beside them, and since a graph takes memory for every id below
  /// its highest, they have a limit of their own.
  static SourceFile received(std::filesystem::path name, std::string bytes, std::size_t max_node_id,
                             std::shared_ptr<const SentFiles> others = nullptr);
  /// The same bytes, with a log for `notice` and a limit for `require_memory`.
  [[nodiscard]] SourceFile for_reader(const Host& host, std::size_t max_world_memory) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::string& bytes() const { return *bytes_; }
  [[nodiscard]] std::size_t max_node_id() const { return max_node_id_; }
  /// Within that limit, what the file's size allows for, so that one line cannot take gigabytes.
  [[nodiscard]] std::size_t highest_node_id() const;
  /// In bytes. It grows with the file's size.
  [[nodiscard]] double memory_limit() const;
  /// Throws if `what` needs more than that. Call it before the memory is taken.
  void require_memory(double needed, std::string_view what) const;
  /// In lower case, with its dot.
  [[nodiscard]] std::string ending() const;
  /// Of a file that this one names or implies. As on Windows, where the name may have been written,
  /// backslashes separate folders and letter case need not match. Among files that were sent it is a key of
  /// `SentFiles`, and no place on disk.
  [[nodiscard]] std::filesystem::path path_beside(std::string_view name) const;
  [[nodiscard]] bool has_beside(std::string_view name) const;
  [[nodiscard]] SourceFile open_beside(std::string_view name) const;
  /// As UTF-8 with plain line feeds, whichever way it was saved.
  [[nodiscard]] std::string text() const;

  /// Tells of a guess or an omission, and of how to overrule it. Here and below, line 0 means the whole file.
  void notice(std::size_t line, std::string_view text) const;
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const;

private:
  friend class JsonDocument;

  std::filesystem::path path_;
  std::shared_ptr<const std::string> bytes_;
  Host host_;
  std::size_t max_world_memory_ = default_max_world_memory;
  std::size_t max_node_id_ = max_file_node_id;
  /// Null for a file on disk.
  std::shared_ptr<const SentFiles> sent_;
  /// What `JsonDocument::has_key` has parsed, for the reader that comes next.
  mutable std::shared_ptr<JsonDocument> parsed_;
};

/// A line of a file, on which numbers are read the same way in every format. Here and below, `what` names a
/// field for the error message.
struct Place {
  const SourceFile& file;
  std::size_t line = 0;

  [[nodiscard]] double number(std::string_view given, std::string_view what, double least = -max_magnitude,
                              double most = max_magnitude) const;
  [[nodiscard]] std::int64_t whole(std::string_view given, std::string_view what, std::int64_t least,
                                   std::int64_t most) const;
  [[noreturn]] void fail(std::string_view cause) const { file.fail(line, cause); }
};

/// Gathers the places of one guess or omission, so that it is told once.
class Occurrences {
public:
  void add(std::size_t line) {
    if (count_++ == 0) first_line_ = line;
  }
  /// It says nothing if there were none.
  void tell(const SourceFile& file, std::string_view text) const;

private:
  std::size_t count_ = 0;
  std::size_t first_line_ = 0;
};

/// Walks a text file line by line and word by word.
class LineReader {
public:
  explicit LineReader(const SourceFile& file);

  /// Moves to the next line that is not blank; false at the end.
  bool next_line();
  void expect_line(std::string_view what);
  [[nodiscard]] std::size_t line_number() const { return line_number_; }

  /// What is left of the line, without the spaces around it.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  std::string_view take_rest();
  std::string_view word(std::string_view what);
  /// Takes the next word if it is this one, in any case.
  bool accept(std::string_view keyword);
  void expect(std::string_view keyword);
  double number(std::string_view what, double least = -max_magnitude, double most = max_magnitude);
  std::size_t count(std::string_view what, std::size_t least, std::size_t most);
  void expect_end();

  [[noreturn]] void fail(std::string_view cause) const;

private:
  [[nodiscard]] Place place() const;

  const SourceFile& file_;
  std::string text_;
  std::size_t offset_ = 0;
  std::size_t line_number_ = 0;
  std::string_view rest_;
};

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
/// With control characters and bytes that are not UTF-8 spelt as \xNN, so that it is safe to show.
std::string printable(std::string_view text);
/// In quotes for a message, and shortened if it is long.
std::string in_quotes(std::string_view text);

} // namespace cairn

namespace cairn {

/// Half of a surrogate pair becomes the replacement character.
std::string from_utf16(std::string_view bytes, bool big_endian);

} // namespace cairn
