// One client's HTTP requests and replies: the only file that knows Boost.Beast.
#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/basic_stream.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "connection.hpp"

namespace cairn::server {
namespace {

namespace http = boost::beast::http;
using Stream = boost::beast::basic_stream<Tcp, Strand>;

constexpr std::size_t read_bytes = 4096;

/// Counts as one for as long as it lives.
class Counted {
public:
  explicit Counted(std::atomic<std::size_t>& count) : count_(count), place_(++count) {}
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() { --count_; }

  /// The count when this one was added.
  [[nodiscard]] std::size_t place() const { return place_; }

private:
  std::atomic<std::size_t>& count_;
  std::size_t place_;
};

Refusal busy(std::string cause) { return {503, "busy", std::move(cause), {{"Retry-After", "1"}}}; }

} // namespace

class Connection : public std::enable_shared_from_this<Connection> {
public:
  Connection(Hub& hub, Socket socket, bool welcome)
      : hub_(hub), stream_(std::move(socket)), count_(welcome ? hub.metrics.connections : hub.turned_away) {}

  ~Connection() {
    const std::lock_guard lock(hub_.mutex);
    hub_.connections.erase(this);
  }

  /// Returns how many connections there are.
  static std::size_t tell_all(Hub& hub, void (Connection::*step)()) {
    std::unique_lock lock(hub.mutex);
    const auto connections = hub.connections;
    lock.unlock();
    for (const auto& entry : connections)
      if (const std::shared_ptr<Connection> connection = entry.second.lock()) connection->later(step);
    return connections.size();
  }

  void later(void (Connection::*step)()) {
    asio::post(stream_.get_executor(), [self = shared_from_this(), step] { (*self.*step)(); });
  }

  void greet() { await_request(hub_.settings.timeout); }

  /// It waits a moment for the request. After an answer that precedes its request, nginx may keep the 503 for
  /// the next replica's answer.
  void turn_away() {
    started_ = Clock::now();
    const auto timer = std::make_shared<asio::steady_timer>(stream_.get_executor(), span_of(0.1));
    timer->async_wait([timer, weak = weak_from_this()](Problem /*problem*/) {
      if (const std::shared_ptr<Connection> self = weak.lock()) self->say_busy();
    });
    stream_.socket().async_wait(Tcp::socket::wait_read,
                                [self = shared_from_this()](Problem /*problem*/) { self->say_busy(); });
  }

  void say_busy() {
    if (!std::exchange(has_request_, true)) refuse(busy("the server has as many connections as it takes"));
  }

  void stop() {
    if (!has_request_) cut_off();
  }

  void cut_off() { stream_.close(); }

private:
  auto then(void (Connection::*step)(Problem, std::size_t)) {
    return [self = shared_from_this(), step](Problem problem, std::size_t bytes) {
      (*self.*step)(problem, bytes);
    };
  }

  void allow(double seconds) { stream_.expires_after(span_of(seconds)); }

  void await_request(double seconds) {
    has_request_ = false;
    if (hub_.stopping) return;
    if (buffer_.size() > 0) return read_head({}, 0);
    allow(seconds);
    stream_.async_read_some(buffer_.prepare(read_bytes), then(&Connection::read_head));
  }

  void read_head(Problem problem, std::size_t bytes) {
    if (problem) return;
    buffer_.commit(bytes);
    started_ = Clock::now();
    route_ = nullptr;
    head_only_ = false;
    parser_.emplace();
    parser_->header_limit(ServerSettings::max_header_bytes);
    parser_->body_limit(std::numeric_limits<std::uint64_t>::max());
    allow(hub_.settings.timeout);
    http::async_read_header(stream_, buffer_, *parser_, then(&Connection::judge_head));
  }

  void judge_head(Problem problem, std::size_t /*bytes*/) try {
    if (problem) return give_up(problem);
    has_request_ = true;
    const auto& request = parser_->get();
    const auto view = [](auto text) { return std::string_view(text.data(), text.size()); };
    const RequestHead head{view(request.method_string()),    view(request.target()),
                           view(request[http::field::host]), view(request[http::field::origin]),
                           view(request["Sec-Fetch-Site"]),  view(request[http::field::authorization])};
    head_only_ = request.method() == http::verb::head;
    call_ = {};
    route_ = &hub_.router.find(head.method, head.target, call_);
    admit(hub_.settings, head, *route_);
    if (parser_->is_done()) return seek_worker({}, 0);

    const std::uint64_t size = parser_->content_length().value_or(route_->max_body);
    if (size > route_->max_body) return give_up(http::error::body_limit);
    parser_->body_limit(route_->max_body);
    parser_->eager(true);
    if (size > max_body_bytes) {
      if (large_transfer_.emplace(hub_.large_bodies).place() > ServerSettings::max_large_bodies)
        throw busy("too many files are being sent at once");
      allow(hub_.settings.timeout * ServerSettings::long_timeout_factor);
    }
    // The buffer's size decides how much one read takes.
    if (size > read_bytes) buffer_.reserve(16 * read_bytes);
    if (!boost::beast::iequals(request[http::field::expect], "100-continue")) return read_body({}, 0);
    static constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
    asio::async_write(stream_, asio::buffer(go_on), then(&Connection::read_body));
  } catch (const Refusal& refusal) {
    refuse(refusal);
  }

  void read_body(Problem problem, std::size_t /*bytes*/) {
    if (!problem) http::async_read(stream_, buffer_, *parser_, then(&Connection::seek_worker));
  }

  void seek_worker(Problem problem, std::size_t /*bytes*/) {
    if (problem) return give_up(problem);
    call_.body = std::move(parser_->get().body());
    if (route_->instant) return reply(answer(*route_, call_), parser_->keep_alive());
    std::unique_lock lock(hub_.mutex);
    if (hub_.working == hub_.settings.workers) return hub_.waiting.push_back(shared_from_this());
    ++hub_.working;
    lock.unlock();
    work();
  }

  void work() {
    Response response = answer(*route_, call_);
    std::shared_ptr<Connection> next;
    {
      const std::lock_guard lock(hub_.mutex);
      if (hub_.waiting.empty()) {
        --hub_.working;
      } else {
        next = std::move(hub_.waiting.front());
        hub_.waiting.pop_front();
      }
    }
    if (next) next->later(&Connection::work);
    reply(std::move(response), parser_->keep_alive());
  }

  void give_up(Problem problem) {
    if (problem == boost::beast::error::timeout) ++hub_.metrics.timeouts;
    if (problem.category() != make_error_code(http::error::body_limit).category()) return;
    parser_.reset();
    if (problem == http::error::body_limit && route_ != nullptr)
      return refuse({413, "too_large", "this body may have " + std::to_string(route_->max_body) + " bytes"});
    if (problem == http::error::header_limit)
      return refuse({431, "too_large",
                     "a header may have " + std::to_string(ServerSettings::max_header_bytes) + " bytes"});
    refuse({400, "bad_request", "this is not an HTTP request: " + problem.message()});
  }

  void refuse(const Refusal& refusal) {
    reply(response_for(refusal), parser_ && parser_->is_done() && parser_->keep_alive());
  }

  void reply(Response response, bool keep_alive) {
    large_transfer_.reset();
    if (response.body.size() > max_body_bytes &&
        large_transfer_.emplace(hub_.large_replies).place() > ServerSettings::max_large_replies)
      return reply(response_for(busy("too many large answers are being sent at once")), keep_alive);
    hub_.metrics.record(route_, response.status,
                        std::chrono::duration<double>(Clock::now() - started_).count());
    std::exchange(call_, {});
    response_ = std::move(response);
    const std::string& body = response_.shared_body ? *response_.shared_body : response_.body;
    message_ = {};
    message_.version(parser_ ? parser_->get().version() : 11);
    message_.result(static_cast<unsigned>(response_.status));
    message_.keep_alive(keep_alive && !hub_.stopping);
    message_.set(http::field::content_type, response_.content_type);
    message_.set(http::field::cache_control, "no-store");
    message_.set("X-Content-Type-Options", "nosniff");
    message_.set("Cross-Origin-Resource-Policy", "same-origin");
    message_.set("X-Frame-Options", "DENY");
    for (const auto& [name, value] : response_.headers) message_.set(name, value);
    message_.content_length(body.size());
    message_.body() = {body.data(), head_only_ ? 0 : body.size()};
    allow(hub_.settings.timeout * ServerSettings::long_timeout_factor);
    http::async_write(stream_, message_, then(&Connection::after_reply));
  }

  void after_reply(Problem problem, std::size_t /*bytes*/) {
    // Assigning an empty text would keep the memory.
    std::exchange(response_, {});
    large_transfer_.reset();
    if (problem) return give_up(problem);
    if (message_.keep_alive())
      return await_request(hub_.settings.timeout * ServerSettings::long_timeout_factor);
    // Closing with bytes unread would reset the connection, and the client might lose the answer.
    // NOLINTNEXTLINE(bugprone-unused-return-value): it is `problem` again.
    stream_.socket().shutdown(Tcp::socket::shutdown_send, problem);
    buffer_.clear();
    allow(1);
    drain(problem, 0);
  }

  void drain(Problem problem, std::size_t /*bytes*/) {
    if (!problem) stream_.async_read_some(buffer_.prepare(16 * read_bytes), then(&Connection::drain));
  }

  Hub& hub_;
  Stream stream_;
  Counted count_;
  std::optional<Counted> large_transfer_;
  boost::beast::flat_buffer buffer_{32 * read_bytes};
  std::optional<http::request_parser<http::string_body>> parser_;
  const Route* route_ = nullptr;
  Call call_;
  Response response_;
  http::response<http::span_body<const char>> message_;
  Clock::time_point started_;
  bool has_request_ = false;
  bool head_only_ = false;
};

void open_connection(Hub& hub, Socket socket, bool welcome) {
  const auto connection = std::make_shared<Connection>(hub, std::move(socket), welcome);
  connection->later(welcome ? &Connection::greet : &Connection::turn_away);
  const std::lock_guard lock(hub.mutex);
  hub.connections[connection.get()] = connection;
}

void close_idle_connections(Hub& hub) { Connection::tell_all(hub, &Connection::stop); }
std::size_t cut_off_connections(Hub& hub) { return Connection::tell_all(hub, &Connection::cut_off); }

} // namespace cairn::server
