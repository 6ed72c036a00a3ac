// Writes to the physical address that its argument gives, without setting up the look-up table.
#include <fcntl.h>
#include <sys/mman.h>

#include <cstdlib>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const auto address = static_cast<off_t>(std::strtoull(argv[1], nullptr, 16));
  const int file = open("/dev/rckncm", O_RDWR | O_SYNC);
  void* const page =
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, file, address / 4096 * 4096);
  if (page == MAP_FAILED) return 2;
  static_cast<volatile char*>(page)[address % 4096] = 1;
}
