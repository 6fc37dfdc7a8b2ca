// The heap's spaces, with the pauses below them, and below those the other areas in two rows.
charts.timeline = (figure, data) => {
  const time = new TimeAxis(figure, data);
  const rows = { heap: [0.56, 0.96], pauses: [0.42, 0.5], areas: [[0.2, 0.3], [0, 0.1]] };
  const columns = [[0, 0.44], [0.56, 1]];

  function panel(number, title, [across, up], sizes, ticks) {
    const [x, y] = ["x", "y"].map((letter) => letter + (number > 1 ? number : ""));
    const name = (id) => id.replace(/^./, "$&axis");
    const place = { xref: `${x} domain`, yref: `${y} domain`, x: 0, y: 1, xanchor: "left", yanchor: "bottom" };
    return {
      on: { xaxis: x, yaxis: y },
      axes: {
        [name(x)]: time.layout({ domain: across, anchor: y, matches: number > 1 ? "x" : undefined, showticklabels: ticks }),
        [name(y)]: axis({ domain: up, anchor: x, fixedrange: true, rangemode: "tozero", nticks: number > 1 ? 3 : 6, ...sizes }),
      },
      title: { ...place, text: title, showarrow: false, font: { color: colour("faint") } },
      shapes: time.errorMark(x, y),
    };
  }

  function heap() {
    const { spaces, capacity, seconds, title } = data.heap;
    const peak = Math.max(...seconds.map((_, at) => spaces.reduce((sum, space) => sum + space.bytes[at], 0)));
    // A heap that is nearly empty would be a sliver under its capacity.
    const showsCapacity = Math.max(...capacity.bytes) < 4 * peak;
    const unit = unitFor(peak);
    const series = ({ name, bytes }) => ({ name, y: bytes.map(unit.of), mode: "lines", hovertemplate: unit.hover("y") });
    const traces = spaces.map((space) => ({
      ...series(space),
      x: seconds,
      stackgroup: "heap",
      fillcolor: colour(space.key, 0.6),
      line: { width: 0, color: colour(space.key) },
    }));
    const line = { color: colour("faint"), dash: "dash", width: 1.5, shape: "hv" };
    if (showsCapacity) traces.push({ ...series(capacity), x: data.moments, line });
    return { ...panel(1, title, [[0, 1], rows.heap], { ticksuffix: unit.suffix }, false), traces };
  }

  function pauses() {
    const longest = Math.max(1, ...data.pauses.flatMap((kind) => kind.milliseconds));
    const place = panel(2, data.pauseTitle, [[0, 1], rows.pauses], { ticksuffix: " ms", range: [0, 1.15 * longest] }, true);
    const traces = data.pauses.map(({ key, name, seconds, milliseconds, notes }) => ({
      ...place.on,
      name,
      x: seconds,
      y: milliseconds,
      text: notes.map(plain),
      mode: "markers",
      marker: { color: colour(key), size: 7, symbol: key === "full" ? "diamond" : "circle" },
      error_y: { symmetric: false, arrayminus: milliseconds, array: milliseconds.map(() => 0), width: 0, thickness: 1 },
      hovertemplate: "%{y:.1f} ms, %{text}",
    }));
    return { ...place, traces };
  }

  function area({ key, name, title, limit, bytes }, at) {
    const peak = Math.max(1024, ...bytes);
    const top = limit !== null && limit < 4 * peak ? Math.max(limit, peak) : peak;
    const unit = unitFor(top);
    const sizes = { ticksuffix: unit.suffix, range: [0, unit.of(1.1 * top)] };
    const place = panel(3 + at, title, [columns[at % 2], rows.areas[at >> 1]], sizes, at > 1);
    const common = { ...place.on, mode: "lines", showlegend: false };
    const look = { fill: "tozeroy", fillcolor: colour(key, 0.3), line: { color: colour(key), width: 1.5 } };
    const traces = [{ ...common, ...look, name, x: data.moments, y: bytes.map(unit.of), hovertemplate: unit.hover("y") }];
    const line = { color: colour("faint"), dash: "dash", width: 1.5 };
    if (limit !== null) traces.push({ ...common, line, x: time.whole, y: [limit, limit].map(unit.of), hoverinfo: "skip" });
    return { ...place, traces };
  }

  return () => {
    const panels = [heap(), pauses(), ...data.areas.map(area)];
    return plot(figure, panels.flatMap((each) => each.traces), {
      ...Object.assign({}, ...panels.map((each) => each.axes)),
      annotations: panels.map((each) => each.title),
      shapes: panels.flatMap((each) => each.shapes),
      legend: legendAbove,
      margin: { l: 64, r: 16, t: 48, b: 24 }, // Room enough, since Plotly draws again whenever it must make more.
      hovermode: "x unified",
    });
  };
};
