// A file in Chrome's trace event format. Each event is written at once, so memory stays constant.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace tilecast::emulator::trace {

/// All its functions throw an `emulator::Failure` if the file cannot be written.
class TraceFile {
 public:
  explicit TraceFile(std::string path);

  /// `event` is a JSON object on one line.
  void write(std::string_view event);
  void close();

 private:
  void put(std::string_view text);
  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  bool has_events_ = false;
};

}  // namespace tilecast::emulator::trace
