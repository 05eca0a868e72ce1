// Switch between the views. The tab's history holds their texts and results, for Back and reload.
import { View } from "./view.js";

const PAUSE_IN_TYPING = 300; // milliseconds; browsers limit how often the history may change
let current, isAnswerRecorded, pending;

function record(method) {
  clearTimeout(pending);
  isAnswerRecorded = current.isAnswered;
  const state = { current: current.name, views: Object.fromEntries(views.map((view) => [view.name, view.state])) };
  let isKept = true;
  try {
    history[method](state, "", current.address);
  } catch {
    isKept = false;
  }
  document.querySelector(".unkept").hidden = isKept;
}

const entries = {
  push: () => record("pushState"),
  replace: () => record("replaceState"),
  /** The first edit after an answer opens a new entry, so that Back returns to that answer. */
  edited() {
    if (isAnswerRecorded) return entries.push();
    clearTimeout(pending);
    pending = setTimeout(entries.replace, PAUSE_IN_TYPING);
  },
};

const views = [...document.querySelectorAll(".view")].map((root) => new View(root, entries));
const linkTo = (view) => document.querySelector(`[data-view=${view.name}]`);

function open(name) {
  current = views.find((view) => view.name === name) ?? views[0];
  for (const view of views) {
    view.root.hidden = view !== current;
    linkTo(view).ariaCurrent = view === current ? "page" : null;
  }
  document.title = `${linkTo(current).textContent} · treewise`;
}

const [kept, served] = [history.state, JSON.parse(document.querySelector("#outcome").textContent)];
for (const view of views) {
  view.state = kept?.views?.[view.name] ?? { values: view.values, outcome: view.root.hidden ? {} : served };
  linkTo(view).addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (view === current) return;
    entries.replace();
    open(view.name);
    entries.push();
  });
}
open(kept?.current ?? document.querySelector(".view:not([hidden])").id);
if (current.review?.current) history.scrollRestoration = "manual";
current.review?.resume();
entries.replace();

addEventListener("beforeunload", entries.replace);
addEventListener("popstate", ({ state }) => {
  if (!state) return;
  // Coming back from another view keeps what was typed here, and any work that is running.
  if (state.current === current.name) current.state = state.views[current.name];
  open(state.current);
  entries.replace();
});
