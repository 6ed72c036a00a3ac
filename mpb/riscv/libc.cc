// The few functions of the C library that compiled code takes for granted.
#include <cstddef>

extern "C" {

void* memmove(void* to, const void* from, std::size_t bytes) {
  auto* target = static_cast<char*>(to);
  const auto* source = static_cast<const char*>(from);
  if (target < source) {
    for (std::size_t i = 0; i < bytes; ++i) target[i] = source[i];
  } else {
    while (bytes-- > 0) target[bytes] = source[bytes];
  }
  return to;
}

void* memcpy(void* to, const void* from, std::size_t bytes) { return memmove(to, from, bytes); }

void* memset(void* to, int value, std::size_t bytes) {
  while (bytes-- > 0) static_cast<char*>(to)[bytes] = static_cast<char>(value);
  return to;
}

int memcmp(const void* left, const void* right, std::size_t bytes) {
  const auto* a = static_cast<const unsigned char*>(left);
  const auto* b = static_cast<const unsigned char*>(right);
  for (; bytes > 0 && *a == *b; --bytes) ++a, ++b;
  return bytes == 0 ? 0 : *a - *b;
}

std::size_t strlen(const char* text) {
  std::size_t length = 0;
  while (text[length] != 0) ++length;
  return length;
}
}
