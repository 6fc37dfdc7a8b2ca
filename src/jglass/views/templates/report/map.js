// Nested boxes of memory. Plotly's take no focus, so a trail and a list of buttons do the same for the keyboard.
charts.map = (figure, { boxes }) => {
  const [trail, element, inside] = [".trail", ".plot", ".inside"].map((part) => figure.querySelector(part));
  const [MOST_LISTED, DEEPEST, SMALLEST_DRAWN, SMALLEST_LABELLED] = [50, 6, 0.003, 0.008];
  const children = boxes.map(() => []);
  boxes.forEach(({ parent }, index) => children[parent]?.push(index));
  let level = 0;

  function button(index, ...contents) {
    const made = Object.assign(document.createElement("button"), { type: "button", title: boxes[index].name });
    made.append(...contents);
    made.onclick = () => zoom(index).then(() => (inside.firstChild ?? trail.lastChild).focus({ preventScroll: true }));
    return made;
  }

  function list() {
    const text = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
    const upwards = (index) => (index === null ? [] : [...upwards(boxes[index].parent), index]);
    trail.replaceChildren(...upwards(level).map((index) => button(index, boxes[index].label)));
    trail.lastChild.append(`: ${boxes[level].size} (${boxes[level].share})`);
    trail.lastChild.ariaCurrent = "true";
    const row = (index) => {
      const { label, size, kind } = boxes[index];
      return Object.assign(button(index, text("span", label), text("b", size)), { className: `kind-${kind}` });
    };
    inside.replaceChildren(...children[level].slice(0, MOST_LISTED).map(row));
  }

  // Plotly measures the text of every box that it is given, so it gets only those that can be seen.
  function visible(index, depth = 0) {
    const isSeen = (child) => boxes[child].bytes >= SMALLEST_DRAWN * boxes[level].bytes;
    const below = depth < DEEPEST ? children[index].filter(isSeen) : [];
    return [{ ...boxes[index], index, isLeaf: !below.length }, ...below.flatMap((child) => visible(child, depth + 1))];
  }

  // Plotly shrinks a text until it fits, so a label too long for a square box keeps only the class's simple name.
  function caption({ label, size, bytes, isLeaf }, width) {
    const share = bytes / boxes[level].bytes;
    if (share < SMALLEST_LABELLED) return " ";
    const room = Math.max(8, Math.floor((width * Math.sqrt(share)) / 12) - (isLeaf ? 0 : size.length));
    const name = label.length > room ? label.replace(/^.*[ $](?=[A-Za-z"])/, "") : label;
    return `${plain(name)}${isLeaf ? "<br>" : "  "}<b>${size}</b>`;
  }

  function draw() {
    list();
    const shown = visible(level);
    const width = element.clientWidth;
    const trace = {
      type: "treemap",
      ids: shown.map(({ index }) => `box${index}`),
      parents: shown.map(({ index, parent }) => (index === level ? "" : `box${parent}`)),
      customdata: shown.map(({ index }) => index),
      values: shown.map((box) => box.bytes),
      labels: shown.map((box) => caption(box, width)),
      hovertext: shown.map((box) => `${plain(box.name)}<br><b>${box.size}</b> (${box.share})`),
      hoverinfo: "text",
      textinfo: "label",
      branchvalues: "total",
      pathbar: { visible: false },
      textfont: { color: colour("ink"), size: 13 },
      tiling: { pad: 2 },
      marker: {
        colors: shown.map((box) => colour(box.index ? `kind-${box.kind}` : "panel")),
        line: { color: colour("paper"), width: 1 },
        pad: { t: 24, l: 4, r: 4, b: 4 },
        cornerradius: 4,
      },
    };
    return plot(figure, [trace], { margin: { l: 0, r: 0, t: 0, b: 0 } });
  }

  function zoom(index) {
    level = index;
    return draw();
  }

  figure.addEventListener("keydown", (event) => {
    const neighbour = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
    if (neighbour) event.target[neighbour]?.focus();
    else if (["Escape", "Backspace", "ArrowLeft"].includes(event.key)) trail.lastChild.previousSibling?.click();
    else if (event.key === "ArrowRight") event.target.click();
    else return;
    event.preventDefault();
  });

  return async () => {
    await draw();
    element.removeAllListeners("plotly_treemapclick");
    element.on("plotly_treemapclick", ({ points: [{ customdata: index }] }) => {
      zoom(index === level ? (boxes[level].parent ?? 0) : index);
      return false;
    });
  };
};
