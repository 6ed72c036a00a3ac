// On bare metal a core has one thread, and no checker.
#include "lib/entry/entry.hpp"

namespace tilecast::entry {

void Exclusive::lock() {}
void Exclusive::unlock() {}
void Exclusive::yield_on_leaving() {}
void Exclusive::make_way() {}

void Entry::report_text(const char* /*kind*/, const base::Text& text) const {
  backend_.fail(text.view());
}

}  // namespace tilecast::entry
