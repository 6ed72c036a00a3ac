// Writes the fixed text round the list of events, which a JSON library would hold in memory.
#include "emulator/trace/trace_file.hpp"

#include <cerrno>
#include <cstring>
#include <utility>

#include "emulator/job/job.hpp"

namespace tilecast::emulator::trace {
TraceFile::TraceFile(std::string path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "we"), std::fclose) {
  if (file_ == nullptr) fail();
  put(R"({"format":1,"displayTimeUnit":"ns","traceEvents":[)");
}

void TraceFile::write(std::string_view event) {
  put(std::exchange(has_events_, true) ? ",\n" : "\n");
  put(event);
}

void TraceFile::close() {
  put("\n]}\n");
  if (std::fclose(file_.release()) != 0) fail();
}

void TraceFile::put(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) fail();
}

void TraceFile::fail() const {
  throw Failure("cannot write the trace to " + path_ + ": " + std::strerror(errno),
                Failure::misuse);
}

}  // namespace tilecast::emulator::trace
