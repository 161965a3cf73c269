// Comments that markers have already made on this question, offered under the comment box.

const SHOWN = 30;
let offered = [], chosen = -1, typed = "";

const box = () => document.getElementById("comment");
const list = () => document.getElementById("reusable");

// Offer those that hold every word typed so far.
export function offer(comments) {
  typed = box().value;
  const words = typed.toLowerCase().split(/\s+/);
  const fits = (text) => text !== typed && words.every((word) => text.toLowerCase().includes(word));
  [offered, chosen] = [comments.filter(fits).slice(0, SHOWN), -1];
  list().replaceChildren(
    ...offered.map((text, index) =>
      Object.assign(document.createElement("div"), {
        textContent: text,
        onmousedown: (event) => {
          event.preventDefault(); // or the box would lose the focus
          choose(index);
        },
      }),
    ),
  );
}

// Returns whether there was anything to choose from.
export function step(by) {
  if (offered.length) choose(Math.min(Math.max(chosen + by, -1), offered.length - 1));
  return offered.length > 0;
}

function choose(index) {
  chosen = index;
  box().value = offered[chosen] ?? typed;
  [...list().children].forEach((row, other) => row.classList.toggle("chosen", other === chosen));
  list().children[chosen]?.scrollIntoView({ block: "nearest" });
  box().dispatchEvent(new Event("change", { bubbles: true }));
}
