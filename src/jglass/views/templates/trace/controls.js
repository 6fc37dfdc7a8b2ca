// Where the reader is in the recording, and the buttons and keys that move them.

let position = 0;
let cameFrom = 0;

function search(direction, isWanted) {
  for (let index = position + direction; index >= 0 && index < steps.length; index += direction) {
    if (isWanted(index)) return index;
  }
}

const MOVES = {
  first: () => 0,
  last: () => steps.length - 1,
  previousInstruction: () => search(-1, () => true),
  nextInstruction: () => search(1, () => true),
  previousLine: () => search(-1, startsLine),
  nextLine: () => search(1, startsLine) ?? steps.length - 1,
  nextCollection: () => search(1, (index) => steps[index].event === "collection"),
};
const KEYS = {
  Home: "first",
  End: "last",
  ArrowLeft: "previousInstruction",
  ArrowRight: "nextInstruction",
  ArrowUp: "previousLine",
  ArrowDown: "nextLine",
  g: "nextCollection",
  G: "nextCollection",
};

function show() {
  const [step, before] = [steps[position], steps[cameFrom]];
  const places = placesOfObjects();
  d3.selectAll("[data-text]").text(function () { return say(this.dataset.text); });
  for (const button of document.querySelectorAll("[data-move]")) {
    if (button.dataset.label) button.title = button.ariaLabel = say(button.dataset.label);
    button.ariaDisabled = String((MOVES[button.dataset.move]() ?? position) === position);
  }
  d3.select("#slider").attr("max", steps.length).property("value", position + 1);
  d3.select("#position").text(say("position", { step: position + 1, steps: steps.length }));
  showCaption(position);
  showCode(position);
  showThreads(step, before);
  showHeap(step, before);
  showClasses(step, before);
  drawArrows();
  glideFrom(places);
}

// After a step over a whole line, all that the line changed is marked. Otherwise, what the last instruction did.
function go(index, byLine) {
  cameFrom = byLine ? position : Math.max(index - 1, 0);
  position = index;
  history.replaceState(null, "", new URL(`#${position + 1}`, location.href));
  show();
}

function move(name) {
  const index = MOVES[name]() ?? position;
  if (index !== position) go(index, name === "nextLine");
}

function followAddress() {
  go(Math.min(Math.max(parseInt(location.hash.slice(1), 10) || 1, 1), steps.length) - 1);
}

d3.selectAll("[data-move]").on("click", function () { move(this.dataset.move); });
d3.select("#slider").on("input", function () { go(this.value - 1); });
d3.select("#language").on("click", () => {
  document.documentElement.lang = document.documentElement.lang === "en" ? "zh" : "en";
  show();
});
document.addEventListener("keydown", (event) => {
  const scrollsListing = event.target.matches(".lines:focus-visible");
  if (event.key in KEYS && !(event.altKey || event.ctrlKey || event.metaKey || scrollsListing)) {
    event.preventDefault();
    move(KEYS[event.key]);
  }
});
window.addEventListener("hashchange", followAddress);
followAddress();
