// Turn keys and clicks into actions, one at a time and in order.

import { actionFor, chooseItem, numbered, openQueue, submitItem, walk } from "./actions.js";
import * as comments from "./comments.js";
import * as draft from "./draft.js";
import { $, openFile, screen, start } from "./screen.js";

const STALE = 1000; // ms; a key that waited longer was not meant for a screen that came so late
let busy = false;
let waiting = []; // keys that were pressed while the server was being asked

async function run(action) {
  if (busy) return;
  let result = action();
  chooseItem(false);
  if (!(result instanceof Promise)) return;
  busy = document.body.ariaBusy = true;
  try {
    result = await result;
  } finally {
    busy = document.body.ariaBusy = false;
  }
  const pressed = waiting;
  waiting = [];
  if (result === false || performance.now() - pressed[0]?.timeStamp > STALE) return;
  for (const event of pressed) {
    if (!press(event)) typeLate(event.key);
    await null; // let the action's own follow-up run
  }
}

function typeLate(key) {
  if (key.length === 1 && document.activeElement.matches("input, textarea")) {
    document.execCommand("insertText", false, key);
  }
}

// Returns whether the key was ours.
function press(event) {
  if (busy) return waiting.push(event) > 0;
  const focused = document.activeElement;
  if ($("dialog[open]")) return inDialog(event);
  if (focused.matches("input, textarea")) return inField(event, focused);
  if (event.key === "Enter" && focused.matches("button, summary")) return false;
  // On a French keyboard the row of numbers gives other signs unless Shift is held.
  const action = actionFor(event.key) ?? actionFor(/^Digit(\d)$/.exec(event.shiftKey ? "" : event.code)?.[1] ?? "");
  if (action && (!event.repeat || event.key.startsWith("Arrow"))) run(action);
  return Boolean(action);
}

function inDialog({ key }) {
  const closes = { b: "#notebook[open]", "?": "#keys[open]" }[key];
  const dialog = closes && $(closes);
  dialog?.close();
  return Boolean(dialog);
}

function inField({ key, shiftKey, repeat }, field) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (field.id === "find") {
    if (step || key === "Enter") walk(step ?? 1);
    else if (key === "Escape") walk(-1);
    else return false;
  } else if (key === "Escape") $("#answer").focus();
  else if (key === "Enter" && !shiftKey) repeat || run(actionFor("Enter"));
  else return Boolean(step) && field.id === "comment" && comments.step(step);
  return true;
}

addEventListener("keydown", (event) => {
  const theBrowsers = event.ctrlKey || event.metaKey || event.altKey || event.isComposing || /^F\d/.test(event.key);
  if (!theBrowsers && press(event)) event.preventDefault();
});

addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const { key, item, edit, queue, file, close } = button?.dataset ?? {};
  if (close !== undefined) button.closest("dialog").close();
  if (file) openFile(button.dataset);
  if (button && !button.closest("dialog")) $("#answer")?.focus(); // so that Enter still saves
  if (queue) run(() => openQueue(queue));
  if (key) run(actionFor(key));
  if (item ?? edit) run(() => numbered(Number(item ?? edit), Boolean(edit)));
});

for (const kind of ["input", "change"]) {
  $("main").addEventListener(kind, ({ target }) => {
    if (target.id === "find") return narrow(target.value.toLowerCase());
    if (!target.isConnected || busy) return;
    draft.update();
    if (kind === "input" && target.id === "comment") comments.offer(screen.comments);
  });
}

function narrow(text) {
  for (const row of document.querySelectorAll("#students .queue")) {
    row.hidden = !row.firstChild.textContent.toLowerCase().includes(text);
  }
}

$("#item form").addEventListener("submit", (event) => {
  event.preventDefault();
  run(submitItem);
});
addEventListener("beforeunload", (event) => draft.isChanged() && event.preventDefault());

run(start);
