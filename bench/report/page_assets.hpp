// The style sheet and the script of the report's page. Without the script it still shows one
// chart of each panel.
#pragma once

namespace tilecast::bench {

inline constexpr char page_style[] = R"css(
:root { color-scheme: light; --ink: #1c2430; --faint: #667085; --rule: #e4e7ec; --accent: #2563c9; }
* { box-sizing: border-box; }
body { margin: 0; background: #f4f5f8; color: var(--ink);
       font: 15px/1.5 system-ui, "Segoe UI", Helvetica, "Liberation Sans", Arial, sans-serif; }
header { background: var(--ink); color: #fff; }
header > div, main { max-width: 1400px; margin: 0 auto; padding: 24px; }
h1 { margin: 0; font-size: 26px; letter-spacing: -.01em; }
h1 span { font-weight: 400; color: #aab4c5; }
nav, .facts { display: flex; flex-wrap: wrap; gap: 8px; margin: 12px 0 0; padding: 0; }
nav a, .facts li { padding: 2px 12px; border-radius: 14px; font-size: 13px; list-style: none; }
nav a { background: #ffffff1f; color: #fff; text-decoration: none; }
nav a:hover { background: var(--accent); }
section { margin-bottom: 44px; }
h2 { margin: 0; font-size: 21px; }
h2, nav a, .facts li { overflow-wrap: anywhere; }
.facts { margin: 6px 0 16px; }
.facts li { background: #e4e7ec; color: #475467; }
.panels { display: grid; gap: 20px; grid-template-columns: repeat(auto-fill, minmax(min(100%, 500px), 1fr)); }
.panel, details { background: #fff; border: 1px solid var(--rule); border-radius: 10px; }
.panel { display: flex; flex-direction: column; justify-content: space-between; }
figure { margin: 0; }
figcaption { padding: 0 16px 8px; font: 12px ui-monospace, monospace; color: var(--faint);
             overflow-wrap: anywhere; user-select: all; }
svg { display: block; width: 100%; height: auto; }
svg [data-series] { transition: opacity .12s; }
svg .dimmed { opacity: .13; }
.tools { display: flex; gap: 8px; padding: 10px 16px; border-top: 1px solid var(--rule); }
select, button { font: inherit; font-size: 13px; color: inherit; background: #fff; min-width: 0;
                 border: 1px solid #cfd4dc; border-radius: 6px; padding: 4px 10px; cursor: pointer; }
button { margin-left: auto; white-space: nowrap; }
select:hover, button:hover { border-color: var(--accent); }
details { margin-top: 20px; padding: 10px 16px; }
summary { cursor: pointer; color: var(--faint); font-size: 14px; }
pre { overflow: auto; max-height: 70vh; font-size: 13px; }
@media print { .tools, figcaption, nav, details { display: none; } .panel { break-inside: avoid; } }
)css";

inline constexpr char page_script[] = R"js(
for (const panel of document.querySelectorAll(".panel")) {
  const figures = [...panel.querySelectorAll("figure")];
  const choice = panel.querySelector("select");
  const pickOut = name => {
    for (const part of panel.querySelectorAll("figure:not([hidden]) [data-series]")) {
      part.classList.toggle("dimmed", name !== undefined && part.dataset.series !== name);
    }
  };
  panel.addEventListener("pointerover", event =>
    pickOut(event.target.closest("[data-series]")?.dataset.series));
  panel.addEventListener("pointerleave", () => pickOut());
  choice?.addEventListener("change", () =>
    figures.forEach((figure, index) => (figure.hidden = index !== choice.selectedIndex)));
  panel.querySelector("button").addEventListener("click", () => {
    const figure = figures.find(one => !one.hidden);
    const svg = new XMLSerializer().serializeToString(figure.querySelector("svg"));
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    link.download = figure.dataset.file;
    link.click();
  });
}
)js";

}  // namespace tilecast::bench
