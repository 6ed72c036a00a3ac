#include "emulator/trace/trace_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "emulator/job/job.hpp"

namespace tilecast::emulator::trace {
namespace {

/// The bytes of the character that `text` begins with; 0 if it is not UTF-8 (RFC 3629).
std::size_t character_bytes(std::string_view text) {
  const auto byte = [text](std::size_t at) {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
  };
  const int lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  // The second byte rules out longer forms than needed, surrogates, and all beyond U+10FFFF.
  if ((lead == 0xe0 && byte(1) < 0xa0) || (lead == 0xed && byte(1) >= 0xa0) ||
      (lead == 0xf0 && byte(1) < 0x90) || (lead == 0xf4 && byte(1) >= 0x90)) {
    return 0;
  }
  const std::size_t bytes = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  for (std::size_t at = 1; at < bytes; ++at) {
    if ((byte(at) & 0xc0) != 0x80) return 0;
  }
  return bytes;
}

void append_quoted(std::string& json, std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  json += '"';
  for (std::size_t bytes = 0; !text.empty(); text.remove_prefix(std::max<std::size_t>(bytes, 1))) {
    const auto first = static_cast<unsigned char>(text.front());
    bytes = character_bytes(text);
    if (bytes == 0) {
      json += "\\ufffd";
    } else if (first < ' ' || first == '"' || first == '\\') {
      json += {'\\', 'u', '0', '0', digits[first / 16], digits[first % 16]};
    } else {
      json += text.substr(0, bytes);
    }
  }
  json += '"';
}

}  // namespace

void Fields::add_key(std::string_view key) {
  json_ += json_.empty() ? "\"" : ",\"";
  json_ += key;
  json_ += "\":";
}

Fields& Fields::add(std::string_view key, std::string_view text) {
  add_key(key);
  append_quoted(json_, text);
  return *this;
}

Fields& Fields::add(std::string_view key, std::int64_t number) {
  add_key(key);
  json_ += std::to_string(number);
  return *this;
}

Fields& Fields::add(std::string_view key, const Fields& object) {
  add_key(key);
  json_ += '{' + object.json_ + '}';
  return *this;
}

Fields& Fields::add_time(std::string_view key, mpb::Picoseconds time) {
  constexpr mpb::Picoseconds microsecond = 1'000'000;
  add(key, time / microsecond);
  // The leading 1 keeps the fraction's zeros, and makes room for the point.
  json_ += std::to_string(microsecond + time % microsecond).replace(0, 1, 1, '.');
  return *this;
}

TraceFile::TraceFile(std::string path, const Fields& header)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "we"), std::fclose) {
  if (file_ == nullptr) fail();
  put('{' + header.json() + ",\"traceEvents\":[");
}

void TraceFile::write(const Fields& event) {
  put(std::exchange(has_events_, true) ? ",\n{" : "\n{");
  put(event.json());
  put("}");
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
