// A vector of a fixed capacity, with no heap: a small part of C++26's std::inplace_vector.
#pragma once

#include <array>
#include <cstddef>

namespace tilecast::base {

template <class T, std::size_t capacity>
class InplaceVector {
 public:
  /// There must be room.
  constexpr void push_back(const T& element) { elements_[size_++] = element; }
  constexpr void erase(const T* element) {
    --size_;
    for (auto at = static_cast<std::size_t>(element - begin()); at < size_; ++at) {
      elements_[at] = elements_[at + 1];
    }
  }

  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] constexpr const T* begin() const { return elements_.data(); }
  [[nodiscard]] constexpr const T* end() const { return begin() + size_; }

 private:
  std::size_t size_ = 0;
  std::array<T, capacity> elements_ = {};
};

}  // namespace tilecast::base
