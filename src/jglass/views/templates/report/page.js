// Draws the charts that are not folded away, and changes the language. `aria-busy` says that some are to come.
(() => {
  const main = document.querySelector("main");
  const drawers = new WeakMap();
  let queue = Promise.resolve();

  function drawWithin(container) {
    main.ariaBusy = "true";
    const turn = (queue = queue.then(async () => {
      for (const figure of container.querySelectorAll("[data-chart]:not(details:not([open]) *)")) {
        await new Promise((resume) => setTimeout(resume)); // The text, and each chart, is shown as soon as it is ready.
        if (!drawers.has(figure)) {
          drawers.set(figure, charts[figure.dataset.chart](figure, JSON.parse(figure.querySelector("script").text)));
        }
        await drawers.get(figure)();
      }
      if (queue === turn) main.ariaBusy = "false";
    }));
  }

  // Each language but the one on show waits in its template.
  document.getElementById("language").addEventListener("click", () => {
    const root = document.documentElement;
    const editions = [...document.querySelectorAll("template[lang]")];
    const at = editions.findIndex((edition) => edition.lang === root.lang);
    const next = editions[(at + 1) % editions.length];
    editions[at].content.replaceChildren(...main.childNodes);
    main.append(next.content);
    root.lang = next.lang;
    drawWithin(main);
  });
  document.addEventListener("themechange", () => drawWithin(main));
  main.addEventListener("toggle", (event) => drawWithin(event.target), true);
  drawWithin(main);
})();
