// The axis of a run's time, which the keyboard and the buttons zoom as well as the mouse.
class TimeAxis {
  constructor(figure, data, start = 0) {
    this.data = data;
    this.element = figure.querySelector(".plot");
    this.element.tabIndex = 0;
    this.whole = [start, start + (data.seconds - start) * 1.01];
    figure.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.press(event.key)) event.preventDefault();
    });
    for (const button of figure.querySelectorAll("[data-key]")) button.onclick = () => this.press(button.dataset.key);
  }

  get range() {
    return this.element.layout?.xaxis.range ?? this.whole;
  }

  press(key) {
    const moves = { "+": [0.5, 0], "=": [0.5, 0], "-": [2, 0], 0: [Infinity, 0], ArrowLeft: [1, -0.25], ArrowRight: [1, 0.25] };
    if (!Object.hasOwn(moves, key)) return false;
    const [[factor, shift], [from, to]] = [moves[key], this.range];
    const [first, last] = this.whole;
    const width = Math.min(Math.max((to - from) * factor, 1e-4), last - first);
    const start = Math.min(Math.max((from + to - width) / 2 + shift * width, first), last - width);
    Plotly.relayout(this.element, { "xaxis.range": [start, start + width] });
    return true;
  }

  layout(settings) {
    const limits = { range: [...this.range], minallowed: this.whole[0], maxallowed: this.whole[1] };
    return axis({ ...limits, ticksuffix: " s", hoverformat: ",.3f", showgrid: false, showline: true, ...settings });
  }

  // A line through the given plot at the moment of the error.
  errorMark(xref, yref) {
    const { error } = this.data;
    const line = { color: colour("danger"), width: 1.5, dash: "dot" };
    const place = { type: "line", xref, yref: `${yref} domain`, x0: error?.seconds, x1: error?.seconds, y0: 0, y1: 1 };
    return error ? [{ ...place, line, name: error.name, showlegend: yref === "y" }] : [];
  }
}
