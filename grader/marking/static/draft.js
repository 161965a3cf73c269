// What the marker has entered for the answer on the screen, and not yet saved.
// It is kept in the tab's storage, so that it outlives a reload and a server that has stopped.

const FIELDS = ["mark", "extra", "comment"];
const byId = (id) => document.getElementById(id);
let screen, ticked;

const storageKey = () => `draft ${screen.place}`;
const tickedItems = () => screen.rubric.filter((item) => ticked.includes(item.id));

// Fill the fields of a new screen. A kept draft still rests on what the marker saw then.
export function open(shown) {
  screen = shown;
  if (!exists()) return;
  const kept = JSON.parse(sessionStorage.getItem(storageKey()));
  screen.seen = kept?.seen ?? screen.seen;
  fill(kept?.draft ?? screen.saved);
}

export const exists = () => screen?.points != null;

export function read() {
  const texts = FIELDS.map((name) => [name, byId(name).value.trim()]);
  return { items: tickedItems().map((item) => item.id), ...Object.fromEntries(texts) };
}

export function isChanged() {
  if (!exists()) return false;
  const [now, saved] = [read(), screen.saved];
  const retyped = FIELDS.some((name) => now[name] !== saved[name].trim());
  return retyped || screen.rubric.some(({ id }) => now.items.includes(id) !== saved.items.includes(id));
}

export const hasMark = () => score() !== null;
export const forget = () => sessionStorage.removeItem(storageKey());

// The marker has now seen what changed meanwhile, so the draft rests on that.
export function rebase(shown) {
  sessionStorage.setItem(storageKey(), JSON.stringify({ draft: read(), seen: shown.seen }));
}

export function toggle(id) {
  const items = ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked, id];
  fill({ ...read(), items, mark: "" });
}

export function giveFull() {
  const items = screen.rubric.filter((item) => item.in_guide && item.points > 0);
  const reached = items.length && total(items) >= screen.points;
  fill({ ...read(), items: items.map((item) => item.id), mark: reached ? "" : `${screen.points}` });
}

export const giveOnly = (mark) => fill({ ...read(), items: [], mark });

function fill(draft) {
  ticked = draft.items;
  for (const name of FIELDS) byId(name).value = draft[name];
  update();
}

function total(items) {
  const sum = items.reduce((points, item) => points + item.points, 0);
  return Math.min(Math.max(Number(sum.toFixed(6)), 0), screen.points);
}

// For display only: the server works out and checks the mark that it saves.
function score() {
  const items = tickedItems();
  return read().mark || (items.length ? total(items) : screen.automatic);
}

export function update() {
  const changed = isChanged();
  for (const button of document.querySelectorAll("[data-item]")) {
    button.setAttribute("aria-pressed", ticked.includes(screen.rubric[button.dataset.item].id));
  }
  byId("score").textContent = `${score() ?? "–"}`.slice(0, 8);
  const resting = !hasMark() ? "unmarked" : screen.unsettled ? "to confirm" : "saved";
  byId("state").textContent = changed ? "not saved yet" : resting;
  byId("state").className = changed ? "unsaved" : resting;
  if (changed) rebase(screen);
  else forget();
}
