// Each holder before and after. Its name stands above its bars, where a narrow screen has room for it.
charts.bars = (figure, data) => {
  const unit = unitFor(Math.max(...data.before.bytes, ...data.after.bytes));
  const rows = data.names.map((_, row) => row);
  figure.querySelector(".plot").style.height = `${5 + 3 * rows.length}rem`;
  const bars = ({ name, bytes }, color) => ({
    type: "bar",
    orientation: "h",
    name,
    x: bytes.map(unit.of),
    y: rows,
    marker: { color },
    hovertemplate: unit.hover("x"),
  });
  const label = (row) => ({
    text: `${plain(data.names[row])}  <b>${data.growth[row]}</b>`,
    ...{ x: 0, y: row - 0.22, xanchor: "left", yanchor: "bottom", showarrow: false },
  });
  return () =>
    plot(figure, [bars(data.before, colour("faint", 0.5)), bars(data.after, colour("accent"))], {
      xaxis: axis({ ticksuffix: unit.suffix, fixedrange: true, rangemode: "tozero" }),
      yaxis: { visible: false, fixedrange: true, range: [rows.length - 0.5, -0.7] },
      annotations: rows.map(label),
      legend: legendAbove,
      bargap: 0.56,
    });
};
