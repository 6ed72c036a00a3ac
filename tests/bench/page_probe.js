// Appended to a report by report_test.sh. It uses the page as a reader would, and leaves what went
// wrong, or else "all well", as the page's only content.
const faults = [];
const expect = (holds, claim) => holds || faults.push("not so: " + claim);
const shown = (panel) => [...panel.querySelectorAll("figure")].filter((one) => one.offsetHeight > 0);

// As printed in black and white, with the browser's own fonts.
function probeChart(figure) {
  const name = figure.dataset.file;
  const frame = figure.querySelector("svg").getBoundingClientRect();
  const texts = [...figure.querySelectorAll("text")].filter((text) => text.textContent);
  const boxes = texts.map((text) => text.getBoundingClientRect());
  boxes.forEach((box, index) => {
    const claim = `"${texts[index].textContent}" of ${name}`;
    const inside = box.left >= frame.left && box.right <= frame.right && box.bottom <= frame.bottom;
    expect(inside && !texts[index].textContent.includes("…"), claim + " is whole");
    const overlaps = (other) =>
      Math.min(box.right, other.right) - Math.max(box.left, other.left) > 1 &&
      Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > 3;
    expect(!boxes.slice(0, index).some(overlaps), claim + " is clear of other text");
  });

  const titles = name === "run-mesh.svg" ? 0 : name.includes("ranking") ? 1 : 2;
  expect(figure.querySelectorAll(".axis-title").length === titles, name + " has titled axes");
  const shapes = new Map();
  for (const marker of figure.querySelectorAll(".marker")) {
    const shape = marker.getAttribute("d").replace(/^M[^m]*/, "") + (marker.getAttribute("fill") === "#fff");
    shapes.set(marker.closest("[data-series]").dataset.series, shape);
  }
  expect(new Set(shapes.values()).size === shapes.size, name + " has a marker for each series");
}

function probe() {
  const panels = [...document.querySelectorAll(".panel")];
  expect(panels.every((panel) => shown(panel).length === 1), "each panel shows one chart");
  expect(!document.querySelector("img, [src], link"), "the page refers to no other file");
  expect(document.body.textContent.includes("<img src=x>&'<\/script>"), "a name stays text");
  expect(!/NaN|inf\b|nan\b/.test(document.querySelector("main").innerHTML), "all is finite");

  const panel = panels[0];
  const choice = panel.querySelector("select");
  choice.selectedIndex = 0;
  choice.dispatchEvent(new Event("change"));
  const chart = shown(panel)[0];
  expect(chart.textContent.includes("32 B ·"), "the menu changes the chart");

  const height = (name) => chart.querySelector(`[data-series="${name}"] circle`).cy.baseVal.value;
  expect(height("lower bound") > height("binomial"), "the bound lies below a time");

  chart.querySelector('[data-series="oc"]').dispatchEvent(new Event("pointerover", { bubbles: true }));
  const dimmed = (name) => chart.querySelector(`[data-series="${name}"]`).matches(".dimmed");
  expect(dimmed("binomial") && !dimmed("oc"), "pointing picks out a series");

  let saved;
  window.Blob = function (parts) { saved = parts.join(""); };
  URL.createObjectURL = () => "#";
  HTMLAnchorElement.prototype.click = () => {};
  for (const each of panels) {
    each.querySelector("button").click();
    const svg = new DOMParser().parseFromString(saved, "image/svg+xml");
    expect(!svg.querySelector("parsererror") && svg.querySelector("svg text"), "a chart is saved");
  }

  const mesh = document.querySelector('figure[data-file="run-mesh.svg"]');
  expect(mesh.querySelectorAll("path[transform]").length > 0, "the mesh has links");
  expect(mesh.textContent.match(/core \d+ at/g).length === 6, "the mesh has the job's six cores");

  for (const figure of document.querySelectorAll("figure")) {
    figure.hidden = false;
    probeChart(figure);
  }
}

try {
  probe();
} catch (error) {
  faults.push(error);
}
document.body.textContent = faults.join("; ") || "all well";
