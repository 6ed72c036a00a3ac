// The original's sorting functions. They are weak, since programs also bring copies of their own.
#include <cstdlib>

#include "RCCE_lib.h"

[[gnu::weak]] int RCCE_qsort(char* base, size_t count, size_t size,
                             int (*compare)(const void*, const void*)) {
  if (count > 0) std::qsort(base, count, size, compare);
  return RCCE_SUCCESS;
}

[[gnu::weak]] int id_compare(const void* left, const void* right) {
  const int first = *static_cast<const int*>(left);
  const int second = *static_cast<const int*>(right);
  return static_cast<int>(first > second) - static_cast<int>(first < second);
}
