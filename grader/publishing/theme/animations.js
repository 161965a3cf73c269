// Draws each animation as it comes into view. One that is folded away has no size until then.
const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    const figure = JSON.parse(target.dataset.figure);
    const stage = target.appendChild(document.createElement("div"));
    stage.style.height = `${figure.layout?.height ?? 450}px`;
    if (figure.layout?.width) stage.style.minWidth = `${figure.layout.width}px`;
    Plotly.newPlot(stage, { ...figure, config: { displayModeBar: false, responsive: true } });
    const fitter = new ResizeObserver(() => requestAnimationFrame(() => fit(stage, target)));
    [stage, target].forEach((element) => fitter.observe(element));
  }
}, { rootMargin: "400px" });

// Plotly's titles and controls collide in a narrow figure, so a wide one is drawn and then shrunk.
function fit(stage, place) {
  const scale = place.clientWidth / stage.offsetWidth || 1;
  stage.style.transform = `scale(${scale})`;
  place.style.height = `${stage.offsetHeight * scale}px`;
}

document.querySelectorAll(".animation").forEach((place) => watcher.observe(place));
