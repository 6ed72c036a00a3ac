#include "cli/plugins/program_section.hpp"

#include <fcntl.h>
#include <gelf.h>

#include <memory>

#include "base/files/descriptor.hpp"
#include "collectives/plugins/declarations.hpp"

namespace tilecast::cli {

std::string section_in_file(const std::string& path) {
  const base::Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_begin(file.get(), ELF_C_READ, nullptr),
                                                     elf_end);
  std::size_t names = 0;
  if (!elf || elf_getshdrstrndx(elf.get(), &names) != 0) return "";
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr) continue;
    const char* const name = elf_strptr(elf.get(), names, header.sh_name);
    if (name == nullptr || name != collectives::plugins::section_name) continue;
    const Elf_Data* const data = elf_rawdata(section, nullptr);
    if (data == nullptr || data->d_buf == nullptr) break;
    return {static_cast<const char*>(data->d_buf), data->d_size};
  }
  return "";
}

}  // namespace tilecast::cli
