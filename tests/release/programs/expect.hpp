// What the C++ programs share: a check, and vectors of known values.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <vector>

using Ints = std::vector<int>;

/// Exits without unwinding, because destructors are collective and would wait for other cores.
inline void expect(bool holds, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: wrong result\n", file, line);
  std::_Exit(99);
}

/// first, first + step, ...
inline Ints sequence(std::size_t count, int first, int step = 1) {
  Ints values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = first + (static_cast<int>(i) * step);
  return values;
}

inline void append(Ints& values, const Ints& more) {
  values.insert(values.end(), more.begin(), more.end());
}
