// What the listener and its connections share. Include it last.
#pragma once

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/strand.hpp>
#include <chrono>
#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <mutex>

import cairn.server;

namespace cairn::server {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using Strand = asio::strand<asio::io_context::executor_type>;
using Socket = asio::basic_stream_socket<Tcp, Strand>;
using Problem = boost::system::error_code;
using Clock = std::chrono::steady_clock;

inline Clock::duration span_of(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

class Connection;

struct Hub {
  const ServerSettings& settings;
  const Router& router;
  Metrics& metrics;
  std::atomic<bool> stopping = false;
  std::atomic<std::size_t> large_bodies = 0;
  std::atomic<std::size_t> large_replies = 0;
  std::atomic<std::size_t> turned_away = 0;

  std::mutex mutex = {};
  std::map<Connection*, std::weak_ptr<Connection>> connections = {};
  /// A request is worked on by the thread that read it. There is one thread more than may work, so that
  /// sockets and timers are always served.
  std::size_t working = 0;
  std::deque<std::shared_ptr<Connection>> waiting = {};
};

/// One that is not welcome is told that the server is busy, and closed.
void open_connection(Hub& hub, Socket socket, bool welcome);
/// Closes those that have begun no request.
void close_idle_connections(Hub& hub);
/// Returns how many there were.
std::size_t cut_off_connections(Hub& hub);

} // namespace cairn::server
