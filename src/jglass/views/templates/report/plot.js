// What every chart needs of Plotly. A kind of chart adds itself to `charts`, as a function of its figure and its data
// that returns a function to draw it. That is called again when the theme changes.
const charts = {};

// Plotly reads some tags and entities in any text.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const colours = new Map();
document.addEventListener("themechange", () => colours.clear());

// Plotly cannot read `light-dark()`, so an element is asked what a variable comes to.
function colour(name, opacity = 1) {
  if (!colours.has(name)) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name.replace("_", "-")})`;
    colours.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return colours.get(name).replace("rgb", "rgba").replace(")", `, ${opacity})`);
}

// The unit for an axis that goes up to `most` bytes.
function unitFor(most) {
  const power = Math.min(3, Math.max(1, Math.floor(Math.log2(Math.max(most, 2) / 2) / 10)));
  const name = ["KiB", "MiB", "GiB"][power - 1];
  return { suffix: ` ${name}`, of: (bytes) => bytes / 1024 ** power, hover: (value) => `%{${value}:,.1f} ${name}` };
}

function axis(settings) {
  const rule = colour("rule");
  return { gridcolor: colour("rule", 0.6), linecolor: rule, zerolinecolor: rule, automargin: true, ticklabelstandoff: 3, ...settings };
}

function plot(figure, traces, layout) {
  const font = { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("ink") };
  const style = {
    font,
    paper_bgcolor: colour("paper"),
    plot_bgcolor: colour("paper"),
    hoverlabel: { bgcolor: colour("panel"), bordercolor: colour("rule"), font, namelength: -1 },
    margin: { l: 8, r: 12, t: 8, b: 8 },
    uirevision: "keep the zoom",
  };
  const settings = { displayModeBar: false, responsive: true, showTips: false, typesetMath: false };
  return Plotly.react(figure.querySelector(".plot"), traces, { ...style, ...layout }, settings);
}

const legendAbove = { orientation: "h", x: 0, y: 1, yref: "container", yanchor: "top", traceorder: "normal" };
