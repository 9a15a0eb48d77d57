// Accepts connections, runs the threads that serve them, and stops on a signal.
#include <algorithm>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <sys/resource.h>
#include <thread>
#include <utility>
#include <vector>

#include "connection.hpp"

namespace cairn::server {
namespace {

/// Beyond the limit, this many connections at once are told so; the rest are just closed.
constexpr std::size_t max_turned_away = 64;

/// How many connections there are file handles for, after asking for more.
std::size_t room_for_connections(std::size_t wanted) {
  constexpr rlim_t reserved = max_turned_away + 64;
  rlimit handles{};
  if (getrlimit(RLIMIT_NOFILE, &handles) != 0 || handles.rlim_cur >= wanted + reserved) return wanted;
  handles.rlim_cur = std::min<rlim_t>(wanted + reserved, handles.rlim_max);
  if (setrlimit(RLIMIT_NOFILE, &handles) != 0) getrlimit(RLIMIT_NOFILE, &handles);
  const std::size_t room = std::max(handles.rlim_cur, reserved + 1) - reserved;
  if (room < wanted)
    report("the limit on open files leaves room for " + std::to_string(room) + " connections");
  return room;
}

Tcp::endpoint endpoint_for(const ServerSettings& settings) {
  Problem problem;
  const asio::ip::address address =
      asio::ip::make_address(settings.host == "localhost" ? "127.0.0.1" : settings.host, problem);
  if (problem)
    throw std::runtime_error("the host must be an IP address or localhost, not '" + settings.host + "'");
  if (!address.is_loopback() && settings.token.empty())
    throw std::runtime_error("listening on " + settings.host +
                             " needs a token; give --token-file or CAIRN_TOKEN");
  return {address, settings.port};
}

class Listener {
public:
  Listener(const ServerSettings& settings, const Router& router, Metrics& metrics)
      : hub_{settings, router, metrics}, max_connections_(room_for_connections(settings.max_connections)) {
    const Tcp::endpoint endpoint = endpoint_for(settings);
    try {
      acceptor_.open(endpoint.protocol());
      acceptor_.set_option(Tcp::acceptor::reuse_address(true));
      acceptor_.bind(endpoint);
      acceptor_.listen();
    } catch (const boost::system::system_error& error) {
      throw std::runtime_error("cannot listen on " + url_of(endpoint) + ": " + error.code().message());
    }
    signals_.async_wait([this](Problem /*problem*/, int /*signal*/) { stop(); });
    accept();
  }

  [[nodiscard]] std::string url() const { return url_of(acceptor_.local_endpoint()); }

  void run() {
    const auto serve = [this] {
      for (;;) try {
          context_.run();
          return;
        } catch (const std::exception& error) {
          report(std::string("a connection was dropped: ") + error.what());
        }
    };
    std::vector<std::thread> threads;
    while (threads.size() < hub_.settings.workers) threads.emplace_back(serve);
    serve();
    for (std::thread& thread : threads) thread.join();
  }

private:
  static std::string url_of(const Tcp::endpoint& endpoint) {
    const std::string address = endpoint.address().to_string();
    return "http://" + (endpoint.address().is_v6() ? '[' + address + ']' : address) + ':' +
           std::to_string(endpoint.port());
  }

  void accept() {
    if (hub_.stopping) return;
    acceptor_.async_accept(asio::make_strand(context_), [this](Problem problem, Socket socket) {
      if (hub_.stopping) return;
      if (problem) {
        // Out of file handles, most likely; trying again at once would only spin.
        pause_.expires_after(std::chrono::milliseconds(50));
        return pause_.async_wait([this](Problem /*problem*/) { accept(); });
      }
      accept();
      const bool welcome = hub_.metrics.connections < max_connections_;
      if (!welcome) ++hub_.metrics.refused_connections;
      if (!welcome && hub_.turned_away >= max_turned_away) return;
      // NOLINTNEXTLINE(bugprone-unused-return-value): the connection works either way.
      socket.set_option(Tcp::no_delay(true), problem);
      open_connection(hub_, std::move(socket), welcome);
    });
  }

  /// A second signal finds no handler, and ends the program at once.
  void stop() {
    hub_.stopping = true;
    acceptor_.close();
    signals_.clear();
    close_idle_connections(hub_);
    await_last_connection(Clock::now() + span_of(hub_.settings.timeout));
  }

  void await_last_connection(Clock::time_point deadline) {
    if (hub_.metrics.connections == 0) return;
    if (Clock::now() >= deadline)
      return report(std::to_string(cut_off_connections(hub_)) + " connections were cut off");
    pause_.expires_after(std::chrono::milliseconds(10));
    pause_.async_wait([this, deadline](Problem /*problem*/) { await_last_connection(deadline); });
  }

  Hub hub_;
  std::size_t max_connections_;
  asio::io_context context_;
  Strand strand_ = asio::make_strand(context_);
  Tcp::acceptor acceptor_{strand_};
  asio::steady_timer pause_{strand_};
  asio::signal_set signals_{strand_, SIGTERM, SIGINT};
};

} // namespace

void listen(const ServerSettings& settings, const Router& router, Metrics& metrics, Announce announce) {
  // Whoever reads the log may go away.
  (void)std::signal(SIGPIPE, SIG_IGN);
  Listener listener(settings, router, metrics);
  announce(listener.url());
  listener.run();
}

} // namespace cairn::server
