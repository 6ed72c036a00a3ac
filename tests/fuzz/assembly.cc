// The assembly that tilecast-count reads.
#include <algorithm>
#include <string>

#include "emulator/count/instrument.hpp"
#include "tests/fuzz/target.hpp"

void fuzz(std::string_view text) {
  // Each seed is one line, in which `|` stands for a line's end.
  std::string assembly = "\t.file\t\"a.c\"\n" + std::string(text) + '\n';
  std::ranges::replace(assembly, '|', '\n');
  const std::string counted = tilecast::emulator::count::instrument(assembly);
  require(std::ranges::count(counted, '\n') >= std::ranges::count(assembly, '\n'),
          "no line is lost");
}
