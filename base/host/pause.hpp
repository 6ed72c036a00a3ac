// A short delay between two polls of a word that another processor will write.
#pragma once

namespace tilecast::base {

inline void pause_processor() {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

}  // namespace tilecast::base
