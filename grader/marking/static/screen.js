// Talk to the server, and show the screens that it sends.

import * as comments from "./comments.js";
import * as draft from "./draft.js";

const PATIENCE = 40_000; // ms; the server waits 30 s for a gradebook that is in use
const ALIVE_EVERY = 15_000;
const SILENT = "The server does not answer. Is `course mark` still running?";
export const $ = (selector) => document.querySelector(selector);
export let screen = {};

async function ask(action, more = {}) {
  const { queue = "", place, seen } = screen;
  const names = document.body.classList.contains("names");
  try {
    const reply = await fetch(action, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ queue, came_from: queue, place, seen, names, ...more }),
      signal: AbortSignal.timeout(PATIENCE),
    });
    if (reply.headers.get("Content-Type") === "application/json") return await reply.json();
    return { error: reply.status === 403 ? "This link is no longer valid." : `Server error ${reply.status}.` };
  } catch {
    return { error: SILENT };
  }
}

// Returns false, which is what an action that has failed returns.
export function complain(text) {
  Object.assign($("#error"), { textContent: text, hidden: !text });
  $("#said").textContent = "";
  return false;
}

function show(next) {
  screen = next;
  complain("");
  $("main").innerHTML = screen.html; // from autoescaped templates; the page's policy runs none of it
  for (const name of ["title", "progress", "said"]) $(`#${name}`).textContent = screen[name] ?? "";
  const where = new URLSearchParams(screen.place && { queue: screen.queue, place: JSON.stringify(screen.place) });
  history.replaceState(null, "", `#${where}`);
  draft.open(screen);
  if (draft.exists()) comments.offer(screen.comments);
  ($("#answer") ?? $("[data-waiting]:not(details *)") ?? $(".queue")).focus();
}

// Go somewhere, first saving what has been changed. `save` saves even an unchanged mark.
export async function go(where, save = false) {
  const nothing = { items: [], mark: "", extra: "", comment: "" };
  const saving = save || draft.isChanged() ? { draft: draft.exists() ? draft.read() : nothing } : {};
  const reply = await ask("go", { ...where, ...saving });
  if (reply.error) {
    if (reply.screen) keepDraftOn(reply.screen);
    const kept = reply.error === SILENT ? " What you entered is kept: press Enter to try again." : "";
    return complain(saving.draft ? `Not saved. ${reply.error}${kept}` : reply.error);
  }
  if (draft.exists()) draft.forget();
  show(reply);
}

function keepDraftOn(newer) {
  if (draft.exists()) draft.rebase(newer);
  show(newer);
}

// Show this place as it is now, without saving. `drop` gives up what has been entered.
export async function reload(drop = false) {
  const reply = await ask("go");
  if (reply.error) return complain(reply.error);
  if (drop && draft.exists()) draft.forget();
  show(reply);
}

export async function undo() {
  if (draft.isChanged()) return reload(true);
  const reply = await ask("undo");
  return reply.error ? complain(reply.error) : show(reply);
}

// Returns what went wrong, if anything did.
export async function saveItem(item) {
  const [reply, changed] = [await ask("item", { item }), draft.isChanged()];
  if (reply.screen) show(reply.screen);
  if (reply.error) return reply.error;
  if (changed) draft.rebase(reply.undisturbed ? reply : screen); // or another's mark would go unseen
  $("#item").close();
  show(reply);
  if (reply.added) draft.toggle(reply.added);
}

export async function showNotebook() {
  const reply = await ask("notebook");
  if (reply.error) return complain(reply.error);
  $("#notebook > div").innerHTML = reply.html;
  $("#notebook").showModal();
  $("#notebook .here")?.scrollIntoView({ block: "center" });
}

// The file gets an address of its own, since this page's holds the marker's secret.
export async function openFile({ file, ending }) {
  const reply = await fetch(file).catch(() => null);
  if (!reply?.ok) return complain("The file could not be fetched.");
  const type = reply.headers.get("Content-Type");
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(new Blob([await reply.blob()], { type })), target: "_blank" });
  if (type === "application/octet-stream") link.download = `handed-in${ending}`;
  link.click();
}

export async function start() {
  setInterval(async () => {
    const asked = screen;
    const { progress } = await ask("alive");
    if (progress && asked === screen) $("#progress").textContent = progress;
  }, ALIVE_EVERY);
  const where = new URLSearchParams(location.hash.slice(1));
  return go({ queue: where.get("queue") ?? "", place: JSON.parse(where.get("place")) });
}
