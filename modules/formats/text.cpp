module cairn.formats;

import cairn.core;
import cairn.std.hosted;

namespace cairn {
namespace {

constexpr std::string_view blanks = " \t\n\r\v\f\x1a";

/// Of several that differ only in case, the exact one, or else the first in order.
std::filesystem::path in_any_case(const std::filesystem::path& folder, const std::filesystem::path& name) {
  std::error_code problem;
  if (std::filesystem::exists(folder / name, problem)) return folder / name;
  std::filesystem::path match;
  for (std::filesystem::directory_iterator entry(folder / ".", problem), end; entry != end;
       entry.increment(problem))
    if (const std::filesystem::path other = entry->path().filename();
        lower_case(other.string()) == lower_case(name.string()) && (match.empty() || other < match))
      match = other;
  return folder / (match.empty() ? name : match);
}

} // namespace

SourceFile::SourceFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code problem;
  const std::uintmax_t size = std::filesystem::file_size(path_, problem);
  if (problem) fail(0, "cannot be read: " + problem.message());
  if (size > max_file_bytes) fail(0, formatted("is larger than the limit of {} bytes", max_file_bytes));
  std::string bytes(size, '\0');
  std::ifstream stream(path_, std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size)))
    fail(0, "cannot be read; check its permissions");
  bytes_ = std::make_shared<const std::string>(std::move(bytes));
}

SourceFile::SourceFile(std::filesystem::path path, std::string bytes)
    : path_(std::move(path)), bytes_(std::make_shared<const std::string>(std::move(bytes))) {}

SourceFile SourceFile::received(std::filesystem::path name, std::string bytes, std::size_t max_node_id,
                                std::shared_ptr<const SentFiles> others) {
  SourceFile file(std::move(name), std::move(bytes));
  file.max_node_id_ = max_node_id;
  file.sent_ = others ? std::move(others) : std::make_shared<const SentFiles>();
  return file;
}

SourceFile SourceFile::for_reader(const Host& host, std::size_t max_world_memory) const {
  SourceFile file = *this;
  file.host_ = host;
  file.max_world_memory_ = max_world_memory;
  return file;
}

std::size_t SourceFile::highest_node_id() const {
  constexpr std::size_t memory_per_spare_id = 1024;
  return std::min(max_node_id_, max_world_memory_ / memory_per_spare_id + bytes().size());
}

double SourceFile::memory_limit() const {
  // A world that is large because its file is large surprises nobody.
  constexpr double memory_per_byte = 64;
  return static_cast<double>(max_world_memory_) + memory_per_byte * static_cast<double>(bytes().size());
}

void SourceFile::require_memory(double needed, std::string_view what) const {
  if (needed > memory_limit())
    fail(0, formatted("{} would take about {:.0f} MiB of memory, and the limit for a file of this size is "
                      "{:.0f} MiB; --max-world-memory raises it",
                      what, std::ceil(needed / mebibyte), std::floor(memory_limit() / mebibyte)));
}

std::string SourceFile::ending() const { return lower_case(path_.extension().string()); }

std::filesystem::path SourceFile::path_beside(std::string_view name) const {
  if (sent_) return lower_case(name.substr(name.find_last_of("/\\") + 1));
  std::string relative(name);
  std::ranges::replace(relative, '\\', '/');
  std::filesystem::path found = path_.parent_path();
  for (const std::filesystem::path& part : std::filesystem::path(relative)) found = in_any_case(found, part);
  // Past a link, ".." is not the folder that the path names.
  std::error_code problem;
  return std::filesystem::equivalent(found, found.lexically_normal(), problem) ? found.lexically_normal()
                                                                               : found;
}

bool SourceFile::has_beside(std::string_view name) const {
  std::error_code problem;
  return sent_ ? sent_->contains(path_beside(name).string())
               : std::filesystem::is_regular_file(path_beside(name), problem);
}

SourceFile SourceFile::open_beside(std::string_view name) const {
  if (sent_) {
    if (has_beside(name))
      return received(name, sent_->at(path_beside(name).string()), max_node_id_, sent_)
          .for_reader(host_, max_world_memory_);
    SourceFile(name, {}).fail(0, sent_->empty() ? "a file that is sent has no others beside it"
                                                : "it is not among the files that were sent");
  }
  SourceFile file = SourceFile(path_beside(name)).for_reader(host_, max_world_memory_);
  file.max_node_id_ = max_node_id_;
  return file;
}

std::string SourceFile::text() const {
  const std::string& saved = bytes();
  // Every format begins with ASCII, so UTF-16 without a mark shows as a zero in one of the first two bytes.
  const bool big_endian = saved.starts_with("\xFE\xFF") || saved.starts_with('\0');
  const bool utf16 = big_endian || saved.starts_with("\xFF\xFE") || (saved.size() > 1 && saved[1] == '\0');
  if (utf16 && saved.size() % 2 != 0) fail(0, "is binary, or UTF-16 that is cut short");
  std::string text = utf16 ? from_utf16(saved, big_endian) : saved;
  if (text.find('\0') != std::string::npos) fail(0, "is not text in UTF-8 or UTF-16");

  std::size_t kept = 0;
  for (std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    const bool no_break_space = text[at] == '\xC2' && text[at + 1] == '\xA0';
    if (no_break_space) text[++at] = ' ';
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
  return text;
}

void SourceFile::notice(std::size_t line, std::string_view text) const {
  host_.notice(printable(formatted("{}{}", line > 0 ? formatted("line {}: ", line) : "", text)));
}

void SourceFile::fail(std::size_t line, std::string_view cause) const {
  throw ReadError{
      printable(formatted("{}{}: {}", path_.string(), line > 0 ? formatted(":{}", line) : "", cause))};
}

double Place::number(std::string_view given, std::string_view what, double least, double most) const {
  given = trimmed(given);
  std::string digits(given.substr(given.starts_with('+') ? 1 : 0));
  if (const std::size_t comma = digits.find(','); comma != std::string::npos) {
    if (digits.size() - comma == 4 && !digits.starts_with("0,") && !digits.starts_with("-0,"))
      fail(formatted("the comma in {} could mark decimals or thousands; use a decimal point",
                     in_quotes(given)));
    digits[comma] = '.';
  }
  double value = 0;
  const char* const end = digits.data() + digits.size();
  const std::from_chars_result read = std::from_chars(digits.data(), end, value);
  if (read.ec != std::errc() || read.ptr != end)
    fail(formatted("{} must be a number, not {}", what, in_quotes(given)));
  if (!(value >= least && value <= most))
    fail(formatted("{} must be from {} to {}, not {}", what, number_text(least), number_text(most),
                   in_quotes(given)));
  return value;
}

std::int64_t Place::whole(std::string_view given, std::string_view what, std::int64_t least,
                          std::int64_t most) const {
  const double value = number(given, what, static_cast<double>(least), static_cast<double>(most));
  if (std::floor(value) != value) fail(formatted("{} must be a whole number, not {}", what, value));
  return static_cast<std::int64_t>(value);
}

void Occurrences::tell(const SourceFile& file, std::string_view text) const {
  if (count_ > 0)
    file.notice(first_line_,
                formatted("{}{}", count_ > 1 ? formatted("here and in {} more, ", count_ - 1) : "", text));
}

LineReader::LineReader(const SourceFile& file) : file_(file), text_(file.text()) {}

bool LineReader::next_line() {
  for (rest_ = {}; rest_.empty() && offset_ < text_.size(); ++line_number_) {
    const std::size_t end = std::min(text_.find('\n', offset_), text_.size());
    rest_ = trimmed(std::string_view(text_).substr(offset_, end - offset_));
    offset_ = end + 1;
  }
  return !rest_.empty();
}

void LineReader::expect_line(std::string_view what) {
  if (!next_line()) fail(formatted("the file ends before {}", what));
}

std::string_view LineReader::take_rest() { return std::exchange(rest_, {}); }

std::string_view LineReader::word(std::string_view what) {
  if (rest_.empty()) fail(formatted("the line ends before {}", what));
  const std::string_view taken = rest_.substr(0, rest_.find_first_of(blanks));
  rest_ = trimmed(rest_.substr(taken.size()));
  return taken;
}

bool LineReader::accept(std::string_view keyword) {
  if (lower_case(rest_.substr(0, std::min(rest_.find_first_of(blanks), keyword.size() + 1))) != keyword)
    return false;
  word(keyword);
  return true;
}

void LineReader::expect(std::string_view keyword) {
  if (!accept(keyword)) fail(formatted("expected '{}', not {}", keyword, in_quotes(rest_)));
}

double LineReader::number(std::string_view what, double least, double most) {
  return place().number(word(what), what, least, most);
}

std::size_t LineReader::count(std::string_view what, std::size_t least, std::size_t most) {
  return static_cast<std::size_t>(
      place().whole(word(what), what, static_cast<std::int64_t>(least), static_cast<std::int64_t>(most)));
}

void LineReader::expect_end() {
  if (!rest_.empty()) fail(formatted("unexpected {} at the end of the line", in_quotes(rest_)));
}

void LineReader::fail(std::string_view cause) const { place().fail(cause); }

Place LineReader::place() const { return {file_, std::max<std::size_t>(line_number_, 1)}; }

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  return lower;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 40;
  return formatted("'{}{}'", text.substr(0, longest), text.size() > longest ? "..." : "");
}

} // namespace cairn
