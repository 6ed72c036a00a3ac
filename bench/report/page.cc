// Lays sections out as one page, or as separate pictures.
#include <fmt/format.h>

#include <cctype>
#include <map>
#include <set>

#include "bench/report/page_assets.hpp"
#include "bench/report/report.hpp"

namespace tilecast::bench {
namespace {

/// Gives each chart a name that says what it shows. A repeated name gets a number.
class FileNames {
 public:
  std::string next(const Section& section, const Panel& panel, const Chart& chart) {
    const std::string stem =
        slug(slug(section.title, 60) + ' ' + panel.topic + ' ' + chart.choice, 200);
    std::string name = stem;
    int& copies = copies_.try_emplace(stem, 1).first->second;
    while (!taken_.insert(name).second) name = fmt::format("{}-{}", stem, ++copies);
    return name;
  }

 private:
  static std::string slug(std::string_view text, std::size_t longest) {
    std::string slug;
    bool gap = false;
    for (const char character : text.substr(0, longest)) {
      const auto code = static_cast<unsigned char>(character);
      const bool kept = code < 0x80 && std::isalnum(code) != 0;
      if (kept && gap) slug += '-';
      if (kept) slug += static_cast<char>(std::tolower(code));
      gap = !kept && !slug.empty();
    }
    return slug;
  }

  std::set<std::string> taken_;
  std::map<std::string, int> copies_;  ///< The last number that each stem got.
};

Markup panel_markup(const Section& section, const Panel& panel, FileNames& names) {
  Markup figures;
  Markup choices;
  for (const Chart& chart : panel.charts) {
    const bool shown = &chart == &panel.charts.back();
    figures.add("<figure data-file='{0}.svg'{1}>{2}<figcaption>{0}</figcaption></figure>\n",
                names.next(section, panel, chart), shown ? "" : " hidden", chart.svg);
    choices.add("<option{}>{}</option>", shown ? " selected" : "", chart.choice);
  }
  Markup tools;
  if (panel.charts.size() > 1) {
    tools.add("<select aria-label='Chart' autocomplete='off'>{}</select>", choices);
  }
  return Markup().add(
      "<div class='panel'>{}<div class='tools'>{}<button>Save as SVG</button></div></div>\n",
      figures, tools);
}

}  // namespace

std::vector<std::string> omissions_of(const Section& section) {
  std::vector<std::string> omissions;
  for (const Panel& panel : section.panels) {
    if (panel.left_out == 0) continue;
    omissions.push_back(fmt::format("only {} of the {} '{}' charts are drawn", panel.charts.size(),
                                    panel.charts.size() + panel.left_out, panel.topic));
  }
  return omissions;
}

std::vector<Picture> pictures_of(const std::vector<Section>& sections) {
  FileNames names;
  std::vector<Picture> pictures;
  for (const Section& section : sections) {
    for (const Panel& panel : section.panels) {
      for (const Chart& chart : panel.charts) {
        pictures.push_back({names.next(section, panel, chart), chart.svg.code()});
      }
    }
  }
  return pictures;
}

std::string page_of(const std::vector<Section>& sections) {
  FileNames names;
  Markup links;
  Markup body;
  int number = 0;
  for (const Section& section : sections) {
    links.add("<a href='#s{}'>{}</a>", ++number, section.title);
    body.add("<section id='s{}'><h2>{}</h2><ul class='facts'>", number, section.title);
    for (const std::string& fact : section.facts) body.add("<li>{}</li>", fact);
    for (const std::string& omission : omissions_of(section)) body.add("<li>{}</li>", omission);
    body.add("</ul><div class='panels'>\n");
    for (const Panel& panel : section.panels) body.add("{}", panel_markup(section, panel, names));
    body.add("</div>");
    if (!section.table.empty()) {
      body.add("<details><summary>All figures</summary><pre>{}</pre></details>", section.table);
    }
    body.add("</section>\n");
  }
  return Markup()
      .add(
          "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>"
          "<meta name='viewport' content='width=device-width, initial-scale=1'>"
          "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">"
          "<title>tilecast report</title><style>{}</style></head>\n"
          "<body><header><div><h1>tilecast <span>report</span></h1><nav>{}</nav></div></header>\n"
          "<main>\n{}</main><script>{}</script></body></html>\n",
          Markup().add_verbatim(page_style), links, body, Markup().add_verbatim(page_script))
      .code();
}

}  // namespace tilecast::bench
