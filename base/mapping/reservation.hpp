// Private address space that costs nothing until it is touched.
#pragma once

#include <cstddef>
#include <span>

namespace tilecast::base {

class Reservation {
 public:
  /// Zeros. `purpose` names it in the `std::runtime_error` if there is not so much address space.
  Reservation(std::size_t bytes, const char* purpose);
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }
  /// From `offset` on, which is a whole number of pages, if the host has them.
  void use_huge_pages(std::size_t offset) const;

 private:
  std::span<std::byte> bytes_;
};

}  // namespace tilecast::base
