// Arrows from each `data-to` to its target, and objects gliding to where a collection has put them.

const GAP = 12; // Arrows run this far from the cards, in the gaps between them.
const CORNER = 7;
const LANES = 5;
const LANE_WIDTH = 3.5;
const MOST_CLASS_ARROWS = 2;
const curve = d3.svg.line().interpolate("basis");
const diagram = document.getElementById("diagram");

function boxOf(element) {
  const [box, origin] = [element.getBoundingClientRect(), diagram.getBoundingClientRect()];
  const [left, top] = [box.left - origin.left, box.top - origin.top];
  return { left, top, right: left + box.width, bottom: top + box.height, middle: top + box.height / 2 };
}

// The corners of the way from a value to a card. `lane` keeps the arrows to different cards apart.
function route(source, target, lane) {
  const [home, card] = [boxOf(source.closest(".card")), boxOf(target)];
  const leftwards = Boolean(source.closest("#classes") || target.closest("#handles")) && card.right < home.left;
  const [y, titleY] = [boxOf(source).middle, boxOf(target.firstChild).middle];
  const start = leftwards ? home.left : home.right;
  const turn = start + (leftwards ? -1 : 1) * (source.closest(".object") ? GAP + lane : 2.2 * GAP + 1.4 * lane);
  const points = [[start, y], [turn, y]];
  const neighbour = leftwards ? target.nextElementSibling : target.previousElementSibling;
  const isBlocked = neighbour && !neighbour.contains(source) && Math.abs(boxOf(neighbour).top - card.top) < 1;
  if (target.closest("#classes") && turn < card.left) {
    const [above, approach] = [home.top - GAP + lane / 2, card.left - 2.3 * GAP - lane];
    const passesOthers = source.closest(".card").nextElementSibling;
    const way = passesOthers ? [[turn, y], [turn, above], [approach, above]] : [[approach, y]];
    return [[start, y], ...way, [approach, titleY], [card.left, titleY]];
  }
  if (!isBlocked && (leftwards || turn < card.left)) return [...points, [turn, titleY], [leftwards ? card.right : card.left, titleY]];
  const [above, entry] = [card.top - GAP - 4 + 0.8 * lane, turn > card.right ? card.right - 2 * GAP : card.left + 2 * GAP];
  return [...points, [turn, above], [entry, above], [entry, card.top]];
}

// D3's spline rounds a corner, and keeps the sides straight, if it is given points close by on either side.
function rounded(points) {
  return points.flatMap((point, at) => {
    const [previous, next] = [points[at - 1], points[at + 1]];
    if (!previous || !next) return [point];
    const near = (other, distance) => {
      const length = Math.hypot(other[0] - point[0], other[1] - point[1]);
      return d3.interpolateArray(point, other)(Math.min(0.5, distance / length));
    };
    return [near(previous, 2 * CORNER), near(previous, CORNER), point, near(next, CORNER), near(next, 2 * CORNER)];
  });
}

function drawArrows() {
  const links = [...diagram.querySelectorAll("[data-to]")]
    .map((source) => ({ source, target: document.getElementById(source.dataset.to) }))
    .filter(({ source, target }) => target && !source.closest("details:not([open])"));
  const targets = [...new Set(links.map(({ target }) => target))];
  const toClass = ({ target }) => target.matches(".class");
  const isCrowded = links.filter(toClass).length > MOST_CLASS_ARROWS;
  // Class pointers, the pools' entries and the ways back to the handles would drown the rest, so only new ones are drawn.
  const isQuiet = (link) =>
    toClass(link)
      ? isCrowded && !link.source.closest(".fresh")
      : link.source.matches(":is(.constant, #string-pool, .with-handles .object) :not(.changed)");
  const paths = d3.select("#arrows").selectAll(".arrow").data(links);
  paths.enter().append("path");
  paths.exit().remove();
  paths
    .attr("class", "arrow")
    .attr("data-target", ({ target }) => target.id)
    .style("--reference", ({ source }) => source.style.getPropertyValue("--reference") || null)
    .classed("of-caller", ({ source }) => source.closest(".frame:not(.current)"))
    .classed("to-class", toClass)
    .classed("quiet", isQuiet)
    .classed("from-pool", ({ source }) => source.closest("#string-pool"))
    .attr("d", ({ source, target }) => curve(rounded(route(source, target, ((targets.indexOf(target) % LANES) - (LANES - 1) / 2) * LANE_WIDTH))));
}

// Pointing at a card or a row brings out its arrows, the quiet ones too.
diagram.addEventListener("pointerover", (event) => {
  const focus = event.target.closest(".slot:has([data-to]), .card");
  d3.selectAll(".arrow").classed("pointed", ({ source, target }) => focus && (focus.contains(source) || focus === target));
});
new ResizeObserver(drawArrows).observe(diagram);

const placesOfObjects = () => new Map([...diagram.querySelectorAll(".object")].map((card) => [card.id, boxOf(card)]));

function glideFrom(places) {
  d3.select(diagram).interrupt();
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const moves = [...diagram.querySelectorAll(".object:has(.address.changed)")]
    .filter((card) => places.has(card.id))
    .map((card) => [card, places.get(card.id).left - boxOf(card).left, places.get(card.id).top - boxOf(card).top]);
  if (!moves.length) return;
  const place = (progress) => {
    for (const [card, x, y] of moves) card.style.translate = `${x * (1 - progress)}px ${y * (1 - progress)}px`;
    drawArrows();
  };
  place(0);
  d3.select(diagram).transition().duration(900).tween("glide", () => place);
}
