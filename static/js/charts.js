// Draws every [data-figure] with plotly, in the page's colours, once it comes near the screen.

const dark = matchMedia("(prefers-color-scheme: dark)");
const drawn = new Set();

function draw(element) {
  const { data, layout } = JSON.parse(element.dataset.figure);
  const style = getComputedStyle(element);
  const colour = (name) => style.getPropertyValue(name).trim();
  for (const axis of [layout.xaxis, layout.yaxis]) {
    Object.assign(axis, {
      automargin: true,
      fixedrange: true,
      gridcolor: colour("--line"),
      zerolinecolor: colour("--line-strong"),
      ticklabelstandoff: 6,
    });
  }
  // Long names would leave a phone no room for the bars.
  if (layout.yaxis.ticktext && element.clientWidth < 480) {
    layout.yaxis.ticktext = layout.yaxis.ticktext.map((name) => name.replace(/([:,])/g, "$1<br>"));
  }
  for (const trace of data) {
    const errors = trace.error_x ?? trace.error_y;
    errors.color ??= colour("--ink");
  }
  Object.assign(layout, {
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    font: { family: style.fontFamily, size: 12, color: colour("--muted") },
    margin: { t: 8, r: 12, b: 8, l: 8 },
    barcornerradius: 3,
    hovermode: "closest",
  });
  window.Plotly.react(element, data, layout, { displayModeBar: false, responsive: true });
  drawn.add(element);
}

const nearby = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) {
        nearby.unobserve(target);
        draw(target);
      }
    }
  },
  { rootMargin: "1500px" },
);

const figures = document.querySelectorAll("[data-figure]");
figures.forEach((element) => nearby.observe(element));
dark.addEventListener("change", () => drawn.forEach(draw));
addEventListener("beforeprint", () => figures.forEach(draw));
