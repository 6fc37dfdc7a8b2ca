// The shared areas of one step. What differs from the step that the reader came from is marked as changed.
// An element that points somewhere has `data-to`, with the id of its target.

const PRIMITIVE_ARRAY = /^(boolean|byte|char|short|int|long|float|double)\[\d+\]$/;
const targetId = (step, number) => `${step.objects.some((object) => object.handle) ? "handle" : "object"}-${number}`;
const COLOURS = 8;
// An object, each reference to it and their arrows share a colour.
const tinted = (element, number) => element.style("--reference", `var(--reference-${number % COLOURS})`);
const byKey = (values, key) => new Map((values ?? []).map((value) => [value[key], value]));

function addValue(parent, step, { text, target }, changed) {
  const value = add(parent, "span", "value", text).classed("changed", changed);
  if (target) tinted(value, target).attr("data-to", targetId(step, target));
  return value;
}

function addSlot(parent, step, slot, earlier, index) {
  const row = add(parent, "div", "slot");
  if (index !== undefined) add(row, "span", "index", index);
  add(row, "span", slot.name ? "name" : "name note", slot.name || slot.type).attr("title", `${slot.type} ${slot.name}`);
  addValue(row, step, slot, earlier !== undefined && slot.text !== earlier.text);
}

function addObject(parent, step, object, earlier) {
  const card = add(parent, "div", "card object").attr("id", `object-${object.number}`);
  card.classed({ fresh: !earlier, "let-go": !object.is_held, interned: object.interned });
  const title = add(card, "h4");
  add(title, "span", "type", object.type).attr("title", object.type);
  tinted(add(title, "span", "tag", `@${object.number}`), object.number);
  if (!object.handle) title.attr("data-to", `class-${object.class_address}`);
  const body = add(card, "div", "part");
  if (object.text !== null) add(body, "div", "text", `"${object.text}"`);
  if (PRIMITIVE_ARRAY.test(object.type)) {
    const elements = add(body, "div", "slot elements");
    object.slots.forEach((slot, at) => {
      addValue(elements, step, slot, earlier !== undefined && earlier.slots[at].text !== slot.text).attr("title", slot.name);
    });
    if (object.omitted) add(elements, "span", "note", "…");
  } else {
    // Of a long array, other elements may be shown than before.
    const twinOf = (slot, at) => (object.type.endsWith("]") ? earlier.slots.find(({ name }) => name === slot.name) : earlier.slots[at]);
    object.slots.forEach((slot, at) => addSlot(body, step, slot, earlier && (twinOf(slot, at) ?? {})));
    if (object.omitted) add(body, "div", "note", say("more", { count: object.omitted }));
  }
  const hasMoved = earlier !== undefined && earlier.address !== object.address;
  const place = add(card, "div", "place");
  add(place, "span", "address", hex(object.address)).classed("changed", hasMoved);
  if (object.age && object.space !== "old") add(place, "span", "age", say("age", object));
  if (hasMoved) add(card, "div", "place", say("moved", { address: hex(earlier.address) }));
  if (!object.is_held) add(card, "div", "place", say("letGo"));
}

// Strings refer to nothing here, so they come last and leave the others side by side.
const objectsIn = (step, space) =>
  step.objects.filter((object) => object.space === space).sort((a, b) => a.type.startsWith("String") - b.type.startsWith("String"));

function addHandles(parent, step, earlierObjects) {
  const pool = add(parent, "section", "area").attr("id", "handles");
  add(pool, "h3", "", say("handles"));
  for (const object of step.spaces.flatMap(({ name }) => objectsIn(step, name))) {
    const card = add(pool, "div", "card handle").attr("id", `handle-${object.number}`).classed("let-go", !object.is_held);
    const title = add(card, "h4");
    add(title, "span", "type", hex(object.handle));
    tinted(add(title, "span", "tag", `@${object.number}`), object.number);
    const earlier = earlierObjects.get(object.number);
    const pointers = [
      ["instancePointer", "object", object.number, object.address, earlier?.address],
      ["classPointer", "class", object.class_address, object.class_address],
    ];
    for (const [label, kind, key, address, earlierAddress = address] of pointers) {
      const row = add(card, "div", "slot part");
      add(row, "span", "name", say(label));
      const value = addValue(row, step, { text: hex(address) }, earlierAddress !== address).attr("data-to", `${kind}-${key}`);
      if (kind === "object") tinted(value, object.number);
    }
  }
}

function showHeap(step, before) {
  const heap = add(emptied("#heap"), "section", "area heap");
  add(heap, "h3", "", say("heap"));
  const earlierObjects = byKey(before.objects, "number");
  const hasHandles = step.objects.some((object) => object.handle);
  if (hasHandles) addHandles(heap.classed("with-handles", true), step, earlierObjects);
  const spaces = add(heap, "div", "spaces");
  for (const { name, used, capacity } of step.spaces) {
    const space = add(spaces, "section", "area space").attr("id", name);
    const title = add(space, "h3", "", say(name));
    add(title, "small", "", say("usage", { used: size(used), capacity: size(capacity) }));
    add(title, "progress").attr({ value: used, max: capacity, "aria-label": say(name) });
    const cards = add(space, "div", "cards");
    for (const object of objectsIn(step, name)) addObject(cards, step, object, earlierObjects.get(object.number));
  }
}

function addClass(parent, step, klass, earlier) {
  const card = add(parent, "div", "card class").attr("id", `class-${klass.address}`).classed("fresh", !earlier);
  const title = add(card, "h4");
  add(title, "span", "type", klass.is_traced ? klass.name : klass.name.replace(/.*\./, "")).attr("title", klass.name);
  add(title, "span", "tag", hex(klass.address));
  if (!klass.is_traced) return card.classed("library", true);
  if (!klass.is_initialized) add(card, "div", "part note", say("uninitialized"));
  if (klass.statics.length) {
    const statics = add(card, "div", "part statics");
    add(statics, "h5", "", say("statics"));
    klass.statics.forEach((slot, at) => addSlot(statics, step, slot, earlier?.statics[at]));
  }
  const frame = currentFrame(step);
  const inUse = frame && methods[frame.method].class_address === klass.address ? instructionOf(frame).constant : 0;
  const pool = add(card, "div", "part pool");
  add(pool, "h5", "", say("constants"));
  klass.constants.forEach((constant, at) => {
    const row = add(pool, "div", "slot constant").attr({ "data-index": constant.number, title: `${constant.kind} ${constant.symbolic}` });
    row.classed({ direct: Boolean(constant.direct), "in-use": constant.number === inUse });
    add(row, "span", "index", `#${constant.number}`);
    add(row, "span", "name", briefly(constant));
    const changed = earlier !== undefined && earlier.constants[at].direct !== constant.direct;
    addValue(row, step, { text: constant.direct || say("symbolic"), target: constant.target }, changed);
  });
  const row = pool.select(".in-use").node();
  if (row) pool.property("scrollTop", row.offsetTop - pool.node().offsetTop - pool.node().clientHeight / 2);
}

// Without its packages and its descriptor, which the row's title has.
const briefly = ({ kind, symbolic }) => (kind === "String" ? symbolic : symbolic.replace(/:.*/, "").replace(/^(\w+\/)+/, ""));

function showClasses(step, before) {
  const column = emptied("#classes");
  const area = add(column, "section", "area").attr("id", "method-area");
  add(area, "h3", "", say("methodArea"));
  const earlierClasses = byKey(before.classes, "address");
  for (const klass of step.classes) addClass(area, step, klass, earlierClasses.get(klass.address));

  const pool = add(column, "section", "area").attr("id", "string-pool");
  const interned = step.objects.filter((object) => object.interned);
  const earlierObjects = byKey(before.objects, "number");
  add(add(pool, "h3", "", say("strings")), "small", "", say("otherStrings", { count: step.interned_count - interned.length }));
  const entries = add(pool, "div", "card part").property("hidden", !interned.length);
  for (const { text, number } of interned) {
    const slot = { name: `"${text}"`, type: "String", text: `@${number}`, target: number };
    addSlot(entries, step, slot, earlierObjects.get(number)?.interned ? undefined : {});
  }
}
