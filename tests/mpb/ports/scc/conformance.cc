// The conformance program on the SCC. An argument names a step that the port is to leave out.
#include "mpb/conformance/conformance.hpp"

#include <cstdio>

#include "mpb/scc/port.hpp"

namespace {

class CarelessPort : public tilecast::mpb::scc::Port {
 public:
  explicit CarelessPort(std::string_view omitted) : omitted_(omitted) {}

  void drain() {
    if (omitted_ != "no-drain") Port::drain();
  }
  void invalidate() {
    if (omitted_ != "no-invalidate") Port::invalidate();
  }

 private:
  std::string_view omitted_;
};

}  // namespace

int main(int argc, char** argv) {
  CarelessPort port(argc > 1 ? argv[1] : "");
  tilecast::mpb::conformance::check(port, [](std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  });
}
