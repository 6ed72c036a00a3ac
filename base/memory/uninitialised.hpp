// An array whose elements stay uninitialised until they are assigned. A core has many tables of
// which it uses the first few entries, and on a workstation untouched pages cost nothing.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

namespace tilecast::base {

template <class T, std::size_t count>
  requires std::is_trivially_copyable_v<T>
class Uninitialised {
 public:
  Uninitialised() {}  // NOLINT(modernize-use-equals-default): the default would be deleted.

  [[nodiscard]] static constexpr std::size_t size() { return count; }
  [[nodiscard]] T* data() { return elements_.data(); }
  [[nodiscard]] const T* data() const { return elements_.data(); }
  [[nodiscard]] T& operator[](std::size_t index) { return elements_[index]; }
  [[nodiscard]] const T& operator[](std::size_t index) const { return elements_[index]; }

 private:
  union {
    std::array<T, count> elements_;
  };
};

}  // namespace tilecast::base
