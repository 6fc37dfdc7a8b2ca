// What is private to each thread: its program counter and its stack of frames.

const chosenFrames = new Map(); // Whether the reader opened or closed each, by its thread, depth and method.

function addFact(parent, classes, label, text) {
  const row = add(parent, "div", `fact ${classes}`);
  add(row, "span", "note", label);
  add(row, "span", "", text);
}

function addLibraryFrame(parent, frame) {
  const what = frame.bci < 0 ? say("nativeFrame") : say(frame.folded ? "folded" : "library", { count: frame.folded });
  const card = add(parent, "div", `card frame ${frame.bci < 0 ? "native" : "library"}`).attr("title", what);
  add(card, "h4", "", methods[frame.method].name);
  if (frame.bci < 0) add(card, "div", "part note", what);
}

function addFrame(parent, step, frame, earlier, key) {
  const method = methods[frame.method];
  const card = add(parent, "details", "card frame").classed("current", frame === currentFrame(step));
  card.attr("data-key", key).property("open", chosenFrames.get(key) ?? true).on("toggle", drawArrows);
  const summary = add(card, "summary").on("click", () => chosenFrames.set(key, !card.property("open")));
  add(summary, "h4", "", method.name);
  const named = frame.locals.filter(([, slot]) => slot.name).map(([, slot]) => `${slot.name}=${slot.text}`);
  add(summary, "div", "brief", [`pc ${frame.bci}`, ...named].join("  "));
  const locals = add(card, "div", "part locals");
  const earlierLocals = new Map(earlier?.locals);
  add(locals, "h5", "", say("locals"));
  for (const [index, slot] of frame.locals) addSlot(locals, step, slot, earlierLocals.get(index), index);
  const operands = add(card, "div", "part operands");
  add(operands, "h5", "", say("operands"));
  if (!frame.operands.length) add(operands.select("h5"), "span", "empty", say("empty"));
  for (let at = frame.operands.length - 1; at >= 0; at--) {
    addSlot(operands, step, frame.operands[at], earlier && (earlier.operands[at] ?? {}), "");
  }
  const facts = add(card, "div", "part");
  addFact(facts, "link", say("link"), say("poolOf", { name: method.class_name }));
  addFact(facts, "return", say("returnAddress"), frame.returns_to || say("toVm"));
}

function showThreads(step, before) {
  const threads = emptied("#threads").classed("several", step.threads.length > 1);
  if (!step.threads.length) add(threads, "p", "note", say("noThreads"));
  for (const thread of step.threads) {
    const isRunning = thread.number === step.thread;
    const area = add(threads, "section", "area thread").attr("id", `thread-${thread.number}`).classed("running", isRunning);
    const status = isRunning ? "running" : thread.status in data.texts ? thread.status : "waiting";
    add(add(area, "h3", "", say("thread", thread)), "small", "", say(status));
    const counter = add(area, "div", "card counter");
    add(counter, "span", "", say("pc"));
    add(counter, "strong", "pc", thread.pc ?? say("undefined")).attr("title", methods[thread.method].name);
    add(area, "h5", "", say("stack"));
    // Frames are the same frames if they are as far from the bottom, and of one method.
    const earlier = byKey(before.threads, "number").get(thread.number);
    thread.frames.forEach((frame, at) => {
      if (!isStepped(frame)) return addLibraryFrame(area, frame);
      const key = [thread.number, thread.omitted + thread.frames.length - at, frame.method].join();
      const twin = earlier?.frames[at + earlier.frames.length - thread.frames.length];
      addFrame(area, step, frame, twin?.method === frame.method ? twin : undefined, key);
    });
    if (thread.omitted) add(area, "p", "note", say("omittedFrames", { count: thread.omitted }));
  }
  fitThreads();
}

// Closes frames until every thread is on the screen: callers first, and those of a waiting thread before the others.
function fitThreads() {
  const column = document.getElementById("threads");
  const remoteness = (card) => {
    const depth = [...card.parentNode.querySelectorAll("details")].indexOf(card);
    return depth + (card.closest(".running") ? 0 : 0.5);
  };
  const cards = [...column.querySelectorAll("details:not(.current)")].filter((card) => !chosenFrames.has(card.dataset.key));
  for (const card of cards.sort((a, b) => remoteness(b) - remoteness(a))) {
    if (column.getBoundingClientRect().bottom + scrollY <= innerHeight) break;
    card.open = false;
  }
}
