// The original can be compiled as C++, so C++ programs declare its internal functions without
// `extern "C"`. This file must not see RCCE_lib.h, which would give these names C linkage.

namespace tilecast::rcce {
extern "C" {
int id_compare(const void* left, const void* right);
void print_dividers();
void RC_cache_invalidate();
}
}  // namespace tilecast::rcce

[[gnu::weak]] int id_compare(const void* left, const void* right) {
  return tilecast::rcce::id_compare(left, right);
}
[[gnu::weak]] void print_dividers() { tilecast::rcce::print_dividers(); }
[[gnu::weak]] void RC_cache_invalidate() { tilecast::rcce::RC_cache_invalidate(); }
