#include "cli/manual/page.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <sstream>

#include "base/version/version.hpp"

namespace tilecast::cli {
namespace {

/// One line that roff prints as it is, so that a command can be copied from the page.
std::string escaped(const std::string& text) {
  const std::map<char, const char*> escapes = {{'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"},
                                               {'"', "\\(dq"}, {'`', "\\(ga"}, {'^', "\\(ha"},
                                               {'~', "\\(ti"}, {'\n', " "}};
  std::string line = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    const auto escape = escapes.find(letter);
    line += escape == escapes.end() ? std::string(1, letter) : escape->second;
  }
  return line;
}

std::string bold(const std::string& text) { return "\\fB" + escaped(text) + "\\fR"; }
std::string italic(const std::string& text) { return "\\fI" + escaped(text) + "\\fR"; }

std::string entries(const Usage& usage, bool options) {
  std::string text;
  for (const Usage::Entry& entry : usage.entries) {
    if (entry.is_option() != options) continue;
    std::string term;
    for (const std::string& name : entry.names) term += (term.empty() ? "" : ", ") + bold(name);
    if (!entry.value.empty()) term += ' ' + italic(entry.value);
    text += ".TP\n" + term + '\n' + escaped(entry.help) + '\n';
  }
  return text;
}

std::string notes(const std::string& epilogue) {
  constexpr const char* end_verbatim = ".EE\n.nh\n";  // .EE turns hyphenation on again.
  std::string text;
  std::istringstream lines(epilogue);
  bool verbatim = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(' ') != verbatim) text += verbatim ? end_verbatim : ".EX\n";
    verbatim = line.starts_with(' ');
    text += line.empty() ? ".PP\n" : escaped(line) + '\n';
  }
  return verbatim ? text + end_verbatim : text;
}

std::string section_of(const char* title, const std::string& body) {
  return body.empty() ? "" : std::string(".SH ") + title + '\n' + body;
}

}  // namespace

std::string page_name(const Usage& usage) {
  std::string name = usage.name;
  std::ranges::replace(name, ' ', '-');
  return name;
}

std::string manual_page(const Usage& usage, const std::string& section,
                        const std::vector<std::string>& related) {
  std::string title = page_name(usage);
  for (char& letter : title) {
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  std::string see_also;
  for (const std::string& page : related) {
    see_also += (see_also.empty() ? "" : ",\n") + bold(page) + "(1)";
  }
  return ".TH " + escaped(title) + ' ' + section + R"( "" "tilecast )" +
         std::string(base::version) + "\" \"User Commands\"\n.nh\n.ad l\n" +
         section_of("NAME", escaped(page_name(usage)) + " \\- " + escaped(usage.summary) + '\n') +
         section_of("SYNOPSIS", bold(usage.name) + escaped(usage.arguments) + '\n') +
         section_of("DESCRIPTION", escaped(usage.summary) + '\n' + entries(usage, false)) +
         section_of("OPTIONS", entries(usage, true)) + section_of("NOTES", notes(usage.epilogue)) +
         section_of("SEE ALSO", see_also +
                                    "\n.PP\nBelow the prefix, share/doc/tilecast has the manual, "
                                    "and share/tilecast/examples has programs to copy.\n");
}

}  // namespace tilecast::cli
