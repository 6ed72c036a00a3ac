#include "lib/start/statics/module.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "base/files/descriptor.hpp"

namespace tilecast::hosted {
namespace {

#if defined(__x86_64__)
constexpr std::uint32_t copy_relocation = R_X86_64_COPY;
#elif defined(__aarch64__)
constexpr std::uint32_t copy_relocation = R_AARCH64_COPY;
#elif defined(__riscv)
constexpr std::uint32_t copy_relocation = R_RISCV_COPY;
#else
#error "name this processor's copy relocation"
#endif

std::span<std::byte> between(std::uintptr_t first, std::uintptr_t end) {
  return {reinterpret_cast<std::byte*>(first), end - first};
}

/// By words and without a call, since a sanitizer forbids the gaps between the variables.
[[gnu::no_sanitize_address]] void copy_unless_zero(std::span<const std::byte> page,
                                                   std::byte* copy) {
  const auto* const from = reinterpret_cast<const volatile std::uint64_t*>(page.data());
  auto* const to = reinterpret_cast<std::uint64_t*>(copy);
  for (std::size_t word = 0; word < page.size() / sizeof *to; ++word) {
    if (const std::uint64_t value = from[word]; value != 0) to[word] = value;
  }
}

}  // namespace

std::size_t page_bytes() { return static_cast<std::size_t>(getpagesize()); }

// The writable segments follow each other, and begin with the part that the loader makes read-only
// after relocation.
LoadedModule::LoadedModule(const dl_phdr_info& info)
    : base_(info.dlpi_addr), path_(info.dlpi_name) {
  std::uintptr_t protected_end = 0;
  for (const ElfW(Phdr) & segment : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
    const std::uintptr_t first = base_ + segment.p_vaddr;
    if (segment.p_type == PT_DYNAMIC) dynamic_ = reinterpret_cast<const ElfW(Dyn)*>(first);
    if (segment.p_type == PT_GNU_RELRO) protected_end = first + segment.p_memsz;
    if (segment.p_type != PT_LOAD) continue;
    first_ = std::min(first_, first);
    end_ = std::max<std::uintptr_t>(end_, first + segment.p_memsz);
    if ((segment.p_flags & PF_W) == 0) continue;
    if (segment.p_filesz > 0) zeros_ = first + segment.p_filesz;
    variables_ = std::min(variables_, first);
  }
  variables_ = std::min(std::max(variables_, protected_end), end_);
}

std::vector<LoadedModule> LoadedModule::all() {
  std::vector<LoadedModule> modules;
  const auto add = [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
    static_cast<std::vector<LoadedModule>*>(list)->push_back(LoadedModule(*info));
    return 0;
  };
  dl_iterate_phdr(add, &modules);
  return modules;
}

std::span<std::byte> LoadedModule::pages() const {
  const std::size_t page = page_bytes();
  return between(variables_ / page * page, (end_ + page - 1) / page * page);
}

std::span<const std::byte> LoadedModule::constants() const {
  return between(first_, reinterpret_cast<std::uintptr_t>(pages().data()));
}

std::span<std::byte> LoadedModule::variables() const { return between(variables_, end_); }

bool LoadedModule::contains(const void* address) const {
  return reinterpret_cast<std::uintptr_t>(address) - first_ < end_ - first_;
}

std::uintptr_t LoadedModule::value_of(ElfW(Sxword) tag) const {
  for (const ElfW(Dyn)* entry = dynamic_; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  return 0;
}

// The loader adds the base to some entries in place, and leaves the others relative.
template <class Item>
Item* LoadedModule::address_of(ElfW(Sxword) tag) const {
  const std::uintptr_t value = value_of(tag);
  if (value == 0) return nullptr;
  return reinterpret_cast<Item*>(value < base_ ? base_ + value : value);
}

template <class Item>
std::span<Item> LoadedModule::table_of(ElfW(Sxword) tag, ElfW(Sxword) size_tag) const {
  return {address_of<Item>(tag), value_of(size_tag) / sizeof(Item)};
}

bool LoadedModule::defines(const char* name) const {
  void* const library = *path_ != '\0' ? dlopen(path_, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (library == nullptr) return false;
  const bool found = contains(dlsym(library, name));
  dlclose(library);
  return found;
}

std::vector<std::span<std::byte>> LoadedModule::foreign_variables(
    std::span<const LoadedModule> owners) const {
  std::vector<std::span<std::byte>> found;
  for (const ElfW(Rela) & each : table_of<const ElfW(Rela)>(DT_JMPREL, DT_PLTRELSZ)) {
    found.push_back(between(base_ + each.r_offset, base_ + each.r_offset + sizeof(void*)));
  }
  const auto* const symbols = address_of<const ElfW(Sym)>(DT_SYMTAB);
  for (const ElfW(Rela) & each : table_of<const ElfW(Rela)>(DT_RELA, DT_RELASZ)) {
    if (ELF64_R_TYPE(each.r_info) != copy_relocation) continue;
    const ElfW(Sym) & symbol = symbols[ELF64_R_SYM(each.r_info)];
    const char* const name = address_of<const char>(DT_STRTAB) + symbol.st_name;
    const auto owns = [name](const LoadedModule& module) { return module.defines(name); };
    if (std::ranges::any_of(owners, owns)) continue;
    const std::uintptr_t first = base_ + each.r_offset;
    found.push_back(between(first, first + symbol.st_size));
  }
  return found;
}

std::string_view LoadedModule::soname() const {
  const std::uintptr_t offset = value_of(DT_SONAME);
  return offset != 0 ? address_of<const char>(DT_STRTAB) + offset : "";
}

bool LoadedModule::needs(std::string_view soname) const {
  const auto* const names = address_of<const char>(DT_STRTAB);
  for (const ElfW(Dyn)* entry = dynamic_; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_NEEDED && soname == names + entry->d_un.d_val) return true;
  }
  return false;
}

// The page map tells which pages can only hold zeros, without a look that would cost a fault.
void LoadedModule::copy_pages(std::byte* target) const {
  constexpr std::uint64_t present_or_swapped = std::uint64_t{3} << 62U;
  const std::size_t page = page_bytes();
  const auto first = reinterpret_cast<std::uintptr_t>(pages().data());
  std::vector<std::uint64_t> entries(pages().size() / page, present_or_swapped);
  const base::Descriptor page_map(open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC));
  [[maybe_unused]] const ssize_t read =
      pread(page_map.get(), entries.data(), entries.size() * sizeof entries[0],
            static_cast<off_t>(first / page * sizeof entries[0]));
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (first + index * page >= zeros_ && (entries[index] & present_or_swapped) == 0) continue;
    copy_unless_zero(pages().subspan(index * page, page), target + index * page);
  }
}

std::size_t LoadedModule::constructors() const { return value_of(DT_INIT_ARRAYSZ) / sizeof(void*); }

void LoadedModule::run_constructors(int argc, char** argv) const {
  using Constructor = void(int, char**, char**);
  for (Constructor* each : table_of<Constructor*>(DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ)) {
    each(argc, argv, environ);
  }
  if (auto* const first = address_of<Constructor>(DT_INIT)) first(argc, argv, environ);
  for (Constructor* each : table_of<Constructor*>(DT_INIT_ARRAY, DT_INIT_ARRAYSZ)) {
    each(argc, argv, environ);
  }
}

void LoadedModule::run_destructors() const {
  using Destructor = void();
  for (Destructor* each :
       table_of<Destructor*>(DT_FINI_ARRAY, DT_FINI_ARRAYSZ) | std::views::reverse) {
    each();
  }
  if (auto* const last = address_of<Destructor>(DT_FINI)) last();
}

}  // namespace tilecast::hosted
