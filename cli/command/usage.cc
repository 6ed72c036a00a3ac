#include "cli/command/usage.hpp"

#include "cli/command/paragraph.hpp"

namespace tilecast::cli {

std::string help_text(const Usage& usage) {
  std::string text = usage.summary + "\n\nUsage: " + usage.name + usage.arguments + "\n\n";
  for (const Usage::Entry& entry : usage.entries) {
    std::string term;
    for (const std::string& name : entry.names) term += (term.empty() ? "" : ", ") + name;
    if (!entry.value.empty()) term += ' ' + entry.value;
    text += paragraph(term, entry.help, /*indent=*/26);
  }
  return usage.epilogue.empty() ? text : text + '\n' + usage.epilogue;
}

}  // namespace tilecast::cli
