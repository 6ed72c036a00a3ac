// A file in Chrome's trace event format, written one event at a time.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "mpb/port/costs.hpp"

namespace tilecast::emulator::trace {

/// The members of a JSON object, without its braces.
class Fields {
 public:
  Fields& add(std::string_view key, std::string_view text);
  Fields& add(std::string_view key, std::int64_t number);
  Fields& add(std::string_view key, const Fields& object);
  /// In microseconds, exactly.
  Fields& add_time(std::string_view key, mpb::Picoseconds time);

  [[nodiscard]] const std::string& json() const { return json_; }

 private:
  void add_key(std::string_view key);

  std::string json_;
};

/// All its functions throw an `emulator::Failure` if the file cannot be written.
class TraceFile {
 public:
  /// `header` stands before the list of events.
  TraceFile(std::string path, const Fields& header);

  void write(const Fields& event);
  void close();

 private:
  void put(std::string_view text);
  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  bool has_events_ = false;
};

}  // namespace tilecast::emulator::trace
