// What each collection left of each allocating line.
charts.lines = (figure, data) => {
  const [first] = data.collections; // Nothing is known of the time before it, which is most of a short run.
  const time = new TimeAxis(figure, data, Math.max(0, first - 0.05 * (data.seconds - first)));
  const unit = unitFor(Math.max(...data.lines.flatMap((line) => line.bytes)));
  const trace = ({ name, bytes, isBlamed }, rank) => ({
    name: plain(name),
    x: data.collections,
    y: bytes.map(unit.of),
    mode: data.collections.length > 40 ? "lines" : "lines+markers",
    line: isBlamed ? { color: colour("danger"), width: 3.5 } : { color: colour(`series-${rank}`), width: 2 },
    hovertemplate: unit.hover("y"),
  });
  return () =>
    plot(figure, data.lines.map(trace), {
      xaxis: time.layout(),
      yaxis: axis({ ticksuffix: unit.suffix, rangemode: "tozero", fixedrange: true }),
      shapes: time.errorMark("x", "y").map((mark) => ({ ...mark, showlegend: false })),
      legend: { ...legendAbove, orientation: "v", font: { size: 11 } },
      showlegend: true,
      margin: { l: 64, r: 16, t: 20 + 21 * data.lines.length, b: 24 },
      hovermode: "x unified",
    });
};
