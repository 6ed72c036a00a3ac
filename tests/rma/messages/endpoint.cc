#include "tests/rma/messages/endpoint.hpp"

#include <cstdint>

namespace tilecast::tests {

Bytes payload(std::uint64_t message, std::size_t bytes) {
  Bytes data(bytes);
  for (std::size_t i = 0; i < bytes; ++i) {
    data[i] = static_cast<std::byte>((message * 0x9e3779b1 + i) * 0x85ebca6b >> 24);
  }
  return data;
}

}  // namespace tilecast::tests
