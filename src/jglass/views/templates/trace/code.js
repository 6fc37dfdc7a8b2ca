// The caption, the source, the bytecode and the output.

function showCaption(index) {
  const [step, before] = [steps[index], steps[index - 1]];
  const caption = emptied("#caption").attr("class", step.event);
  const thread = runningThread(step);
  if (step.event === "instruction") {
    const { mnemonic, operands } = instructionOf(currentFrame(step));
    add(caption, "code", "", `${mnemonic} ${operands}`.trim());
    if (before && before.thread !== step.thread) add(caption, "strong", "", say("switched", thread));
    add(caption, "span", "", explain(mnemonic));
  } else if (step.event === "native") {
    add(caption, "span", "", say("native", { method: methods[thread.method].name }));
  } else if (step.event === "collection") {
    add(caption, "strong", "", say(step.collection.kind, step.collection));
    add(caption, "span", "", say("collected", step.collection));
  } else {
    add(caption, "strong", "", say("end"));
  }
}

// Fills a panel only when it comes to show something else, so that it keeps its place.
function showListing(id, key, title, fill, current) {
  const lines = d3.select(`${id} .lines`);
  if (lines.attr("data-key") !== key) fill(lines.text("").attr("data-key", key));
  d3.select(`${id} small`).text(title);
  lines.selectAll(".row").attr("aria-current", (place) => (place === current ? "step" : null));
  const [box, row] = [lines.node(), lines.select("[aria-current]").node()];
  const margin = row?.offsetHeight;
  if (row && (row.offsetTop - margin < box.scrollTop || row.offsetTop + 2 * margin > box.scrollTop + box.clientHeight)) {
    box.scrollTop = row.offsetTop - box.clientHeight / 3;
  }
}

function fillSource(lines, path) {
  if (!sources.has(path)) add(lines, "p", "note", path ? say("noSource", { file: path }) : say("noLines"));
  sources.get(path)?.forEach((pieces, at) => {
    const row = add(lines, "div", "row").datum(at + 1);
    add(row, "span", "number", at + 1);
    for (const [style, text] of pieces) add(row, "span", style, text);
  });
}

function fillBytecode(lines, method) {
  for (const instruction of method.instructions) {
    const row = add(lines, "div", "row").datum(instruction.bci).attr("data-line", instruction.line);
    add(row, "span", "number", instruction.bci);
    add(row, "span", "mnemonic", instruction.mnemonic);
    add(row, "span", "", ` ${instruction.operands} `);
    add(row, "span", "comment", instruction.comment);
  }
}

function showCode(index) {
  const step = steps[index];
  // A collection may happen on a thread that runs none of the program. The code then stays where it last was.
  const frame = currentFrame(steps.findLast((each, at) => at <= index && currentFrame(each)));
  const method = methods[frame.method];
  const [line, bci] = currentFrame(step) ? [instructionOf(frame).line, frame.bci] : [];
  const sourceKey = `${document.documentElement.lang} ${method.source}`;
  showListing("#source", sourceKey, method.source, (lines) => fillSource(lines, method.source), line);
  showListing("#bytecode", `${frame.method}`, method.name, (lines) => fillBytecode(lines, method), bci);
  d3.selectAll("#bytecode .row").classed("same-line", function () {
    return line > 0 && Number(this.dataset.line) === line;
  });
  d3.select("#output").property("hidden", !data.output.length);
  d3.select("#output pre").text(data.output.slice(0, step.printed).join("")).property("scrollTop", 1e9);
  d3.select("#stopped").property("hidden", data.complete).text(say("stopped", { steps: steps.length }));
}
