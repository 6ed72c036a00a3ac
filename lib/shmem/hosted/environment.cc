#include "lib/shmem/hosted/environment.hpp"

#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "base/version/version.hpp"
#include "shmem.h"

namespace tilecast::shmem {

const char* variable(std::string_view name) {
  const char* const value = std::getenv(std::string("SHMEM_").append(name).c_str());
  return value != nullptr ? value : std::getenv(std::string("SMA_").append(name).c_str());
}

std::optional<std::size_t> parse_heap_size(std::string_view text) {
  const char* const first = text.data();
  const char* const end = first + text.size();
  double size = 0;
  const auto [suffix, error] = std::from_chars(first, end, size, std::chars_format::fixed);
  if (error != std::errc()) return std::nullopt;
  if (suffix != end) {
    const std::size_t unit = std::string_view("kKmMgGtT").find(*suffix);
    if (unit == std::string_view::npos) return std::nullopt;
    size = std::ldexp(size, 10 * static_cast<int>(unit / 2 + 1));
  }
  if (std::signbit(size) || !(size < 0x1p62)) return std::nullopt;
  return static_cast<std::size_t>(std::ceil(size));
}

void print_requested_information(std::size_t heap_bytes) {
  const bool explain = variable("INFO") != nullptr;
  if (explain || variable("VERSION") != nullptr) {
    std::printf("OpenSHMEM %d.%d, %s %s\n", SHMEM_MAJOR_VERSION, SHMEM_MINOR_VERSION,
                SHMEM_VENDOR_STRING, std::string(base::version).c_str());
  }
  if (!explain) return;
  std::printf(
      "  SHMEM_SYMMETRIC_SIZE  Each PE's heap, such as 512m or 2.5g. It is now %zu bytes.\n"
      "  SHMEM_VERSION         If set, print the version at the start.\n"
      "  SHMEM_INFO            If set, print this help.\n"
      "  SHMEM_DEBUG           If set, describe each PE's memory, and explain failed calls.\n"
      "  Each may begin with SMA_ instead.\n",
      heap_bytes);
}

}  // namespace tilecast::shmem
