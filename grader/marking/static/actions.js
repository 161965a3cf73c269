// What each key does. An action that fails returns false.

import * as draft from "./draft.js";
import { $, complain, go, openFile, reload, saveItem, screen, showNotebook, undo } from "./screen.js";

let editing = null; // the rubric item in the dialog, unless it is a new one
let cameFrom = null; // where the marker was before looking at all of one student's marks
export let choosingItem = false;

function next(along = []) {
  if (draft.exists() && !draft.hasMark()) {
    return complain("There is no mark yet. Tick items, or press 0 for no marks, or S to skip.");
  }
  return go({ move: "next", along }, screen.unsettled || along.length > 0);
}

function together() {
  return next(screen.undecided ? [] : screen.along);
}

function zeroForAll() {
  if (!screen.undecided) return;
  draft.giveOnly("0");
  return next(screen.along);
}

function withdraw() {
  draft.giveOnly("");
  return go({});
}

function allMarks() {
  const back = screen.queue.startsWith("student:");
  if (!back) cameFrom = { queue: screen.queue, at: screen.place };
  return go(back ? (cameFrom ?? { queue: "" }) : { queue: `student:${screen.place[0]}` });
}

function focusOn(selector) {
  $(selector).focus();
  if (selector !== "#comment") $(selector).select();
}

export function numbered(index, edit = choosingItem) {
  const item = screen.rubric[index];
  if (item) return edit ? editItem(item) : draft.toggle(item.id);
}

export function chooseItem(choosing) {
  if (choosing !== choosingItem) $("#said").textContent = choosing ? "Edit which item? Press its number." : "";
  choosingItem = choosing;
}

function editItem(item) {
  editing = item;
  const { points, sentence } = $("#item form").elements;
  [points.value, sentence.value] = [item?.points ?? "", item?.sentence ?? ""];
  $("#item .problem").textContent = "";
  $("#item").showModal();
  points.select();
}

export async function submitItem() {
  const { points, sentence } = $("#item form").elements;
  if (!editing && !sentence.value && document.activeElement === points) return sentence.focus();
  const problem = await saveItem({ was: editing, points: points.value, sentence: sentence.value });
  if (!problem) return;
  editing &&= screen.rubric.find((item) => item.id === editing.id) ?? null;
  $("#item .problem").textContent = `Not saved. ${problem}`;
  return false;
}

// Move among the rows of the overview.
export function walk(by) {
  const rows = [...document.querySelectorAll("main :is(button, summary, input)")].filter((row) => row.checkVisibility());
  rows[rows.indexOf(document.activeElement) + by]?.focus();
}

export function openQueue(queue) {
  cameFrom = null;
  return go({ queue });
}

const EVERYWHERE = {
  Escape: () => go({ queue: "" }),
  "?": () => $("#keys").showModal(),
  u: undo,
  n() {
    document.body.classList.toggle("names");
    return reload();
  },
};
const ON_OVERVIEW = {
  ArrowDown: () => walk(1),
  ArrowUp: () => walk(-1),
  "/"() {
    $("#students").open = true;
    focusOn("#find");
  },
};
const ON_WORK = {
  Enter: () => next(),
  ArrowLeft: () => go({ move: "back" }),
  ArrowRight: () => go({ move: "forward" }),
  s: () => go({ move: "next" }),
  v: allMarks,
  b: showNotebook,
  o: () => ($("main .file") ? openFile($("main .file").dataset) : showNotebook()),
  r: () => void document.body.classList.toggle("as-typed"),
};
const ON_MARK = {
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => [digit, () => numbered(digit - 1)])),
  0: () => draft.giveOnly("0"),
  f: draft.giveFull,
  t: together,
  z: zeroForAll,
  w: withdraw,
  d: () => reload(true),
  m: () => focusOn("#mark"),
  x: () => focusOn("#extra"),
  c: () => focusOn("#comment"),
  a: () => editItem(null),
  e: () => queueMicrotask(() => chooseItem(true)),
};

export function actionFor(key) {
  const here = { ...EVERYWHERE, ...(screen.place ? ON_WORK : ON_OVERVIEW), ...(draft.exists() && ON_MARK) };
  return here[key.length === 1 ? key.toLowerCase() : key];
}
