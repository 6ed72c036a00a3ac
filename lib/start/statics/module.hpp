// A loaded executable or shared library: where its variables lie, and how it begins and ends.
#pragma once

#include <link.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace tilecast::hosted {

class LoadedModule {
 public:
  /// The program comes first, and a library before those that it needs.
  static std::vector<LoadedModule> all();

  /// Whole pages, without those that the loader makes read-only.
  [[nodiscard]] std::span<std::byte> pages() const;
  /// From its first byte to `pages`. Code and constants lie here.
  [[nodiscard]] std::span<const std::byte> constants() const;
  /// The part of `pages` that holds variables.
  [[nodiscard]] std::span<std::byte> variables() const;
  /// What lies among the variables but belongs to none of `owners`: the loader's table of
  /// functions, and other libraries' objects that the linker has moved here, such as `stdout`.
  [[nodiscard]] std::vector<std::span<std::byte>> foreign_variables(
      std::span<const LoadedModule> owners) const;

  [[nodiscard]] bool contains(const void* address) const;
  /// Empty for the program.
  [[nodiscard]] const char* path() const { return path_; }
  /// Empty for a module that has none.
  [[nodiscard]] std::string_view soname() const;
  [[nodiscard]] bool needs(std::string_view soname) const;

  /// Copies `pages` to memory that holds zeros. It leaves alone the pages that stay so.
  void copy_pages(std::byte* target) const;

  /// The compiler gives every module one.
  [[nodiscard]] std::size_t constructors() const;
  void run_constructors(int argc, char** argv) const;
  void run_destructors() const;

 private:
  explicit LoadedModule(const dl_phdr_info& info);

  /// True if this is a library that has the symbol.
  [[nodiscard]] bool defines(const char* name) const;
  /// Zero if the dynamic section has no such entry.
  [[nodiscard]] std::uintptr_t value_of(ElfW(Sxword) tag) const;
  template <class Item>
  [[nodiscard]] Item* address_of(ElfW(Sxword) tag) const;
  template <class Item>
  [[nodiscard]] std::span<Item> table_of(ElfW(Sxword) tag, ElfW(Sxword) size_tag) const;

  std::uintptr_t base_;
  const char* path_;
  const ElfW(Dyn) * dynamic_ = nullptr;
  std::uintptr_t first_ = UINTPTR_MAX;
  std::uintptr_t variables_ = UINTPTR_MAX;
  std::uintptr_t zeros_ = 0;  ///< From here on, the variables have no initial values in the file.
  std::uintptr_t end_ = 0;
};

std::size_t page_bytes();

}  // namespace tilecast::hosted
