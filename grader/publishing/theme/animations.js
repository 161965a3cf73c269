// Draws each animation as it comes into view. One that is folded away has no size until then.
const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    const figure = JSON.parse(target.dataset.figure);
    const stage = target.appendChild(document.createElement("div"));
    Plotly.newPlot(stage, { ...figure, config: { displayModeBar: false, responsive: true } });
  }
}, { rootMargin: "400px" });
document.querySelectorAll(".animation").forEach((place) => watcher.observe(place));
