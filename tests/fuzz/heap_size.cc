// SHMEM_SYMMETRIC_SIZE: what follows a unit is ignored, and what is accepted has no sign.
#include <string>

#include "lib/shmem/hosted/environment.hpp"
#include "tests/fuzz/target.hpp"

void fuzz(std::string_view text) {
  const auto size = tilecast::shmem::parse_heap_size(text);
  if (!size) return;
  require(text.find_first_of("0123456789.") == 0, "a size begins with its number");
  if (text.find_first_of("kKmMgGtT") == std::string_view::npos) return;
  require(tilecast::shmem::parse_heap_size(std::string(text) + "7") == size, "the rest is ignored");
}
