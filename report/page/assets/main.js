"use strict";
// Shows the view that the address names, and listens to the keyboard.
//
//   #findings, #capacity, ...      a view
//   #finding-ID                    any element, in its view and opened
//   #changes?q=&ns=&change=       a card's id may stand for "changes"
//   #objects?q=&kind=&ns=&health=&finding=&sort=
//   #object/TYPE[/NAMESPACE]/NAME

const views = [...document.querySelectorAll(".view")];
const tabs = [...document.querySelectorAll(".bar nav a")];

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

async function route() {
  const address = location.hash;
  const place = places.get(history.state);
  shownAddress = null;
  const [id, ...path] = address.slice(1).split("?", 1)[0].split("/").map(decoded);
  const target = (id && document.getElementById(id)) || views[0];
  const view = target.closest(".view") ?? views[0];
  try {
    if (view.id === "objects") (await loadObjectList()).update(place?.rows);
    if (view.id === "changes") await filterChanges();
    const content = view.id === "object" && (await objectView(path.length ? path : [""]));
    if (address !== location.hash) return; // The reader has moved on meanwhile.
    if (content) view.replaceChildren(...content);
  } catch (error) {
    view.replaceChildren(make("p", "panel padded", `The objects cannot be shown. The file may be damaged, or this browser too old: ${error}`));
  }
  show(view);
  shownAddress = address;
  if (place) returnTo(place);
  else if (target !== view && target.closest(".view")) reveal(target);
  else if (view.id === "changes" && address.includes("?")) document.getElementById("edits")?.scrollIntoView();
  else scrollTo(0, 0);
}

/** @param {Element} view */
function show(view) {
  for (const other of views) other.classList.toggle("current", other === view);
  const tabAddress = view.id === "object" ? "#objects" : `#${view.id}`;
  for (const tab of tabs) tab.ariaCurrent = tab.getAttribute("href") === tabAddress ? "page" : null;
  // The link that led here may be gone, and the keyboard's place with it.
  if (document.documentElement.classList.contains("routed") && !document.activeElement?.closest(".bar nav, .view.current")) {
    byId("main", HTMLElement).focus({ preventScroll: true });
  }
  document.documentElement.classList.add("routed");
}

/** @param {Element} target */
function reveal(target) {
  for (let details = target.closest("details"); details; details = details.parentElement?.closest("details") ?? null) details.open = true;
  target.querySelector("summary")?.focus({ preventScroll: true });
  target.scrollIntoView();
}

/**
 * Keeps in the address the card that the reader opens. The view's filters stay, also for a link to another of its cards.
 * @param {MouseEvent} event
 */
function rememberCard(event) {
  if (!(event.target instanceof Element)) return;
  const card = event.target.closest("summary")?.parentElement;
  if (card instanceof HTMLDetailsElement && card.id) {
    keepAddress(viewAddress((card.open && card.closest(".view")?.id) || card.id, currentSettings()));
  }
  const id = event.target.closest("a")?.getAttribute("href")?.slice(1) ?? "";
  if (location.hash.includes("?") && document.getElementById(id)?.matches(".view.current .card")) {
    event.preventDefault();
    location.hash = viewAddress(id, currentSettings());
  }
}

/** @param {Event} event */
async function startSearch(event) {
  event.preventDefault();
  const inChanges = event.type === "keydown" && document.querySelector("#changes.current #change-q");
  if (!inChanges && !document.querySelector("#objects.current")) {
    history.pushState(null, "", "#objects");
    await route();
  }
  const input = byId(inChanges ? "change-q" : "object-q", HTMLInputElement);
  input.focus();
  input.select();
}

/**
 * Sets the theme that the reader chooses now, or else the one that was chosen before.
 * @param {string} [chosen] Empty for the system's.
 */
function setTheme(chosen) {
  const key = "cmt-theme";
  try {
    if (chosen !== undefined) localStorage.setItem(key, chosen);
    chosen = localStorage.getItem(key) ?? "";
  } catch {
    // Not every place that shows an attachment grants storage.
  }
  document.documentElement.dataset.theme = chosen ?? "";
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (document.documentElement.dataset.theme || system) === "dark" ? "light" : "dark";
  setTheme(other === system ? "" : other);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLSelectElement) return;
  if (target instanceof HTMLInputElement) {
    if (key === "Escape") target.blur();
    if (key !== "ArrowDown" && key !== "Enter") return;
    event.preventDefault();
    const first = document.querySelector(".view.current :is(#object-rows a, .edit:not([hidden]) summary)");
    if (first instanceof HTMLElement) first.focus();
  } else if (key === "/") startSearch(event);
  else if (key === "j" || key === "k") moveFocus(key === "j");
  else if (key === "t") switchTheme();
  else if (/^[1-9]$/.test(key)) location.hash = tabs[Number(key) - 1]?.getAttribute("href") ?? location.hash;
}

for (const table of document.querySelectorAll("table")) {
  if (table.matches(".sortable")) makeSortable(table);
}
byId("find", HTMLElement).addEventListener("click", startSearch);
byId("theme", HTMLElement).addEventListener("click", switchTheme);
document.querySelector(".skip")?.addEventListener("click", (event) => {
  event.preventDefault();
  byId("main", HTMLElement).focus();
});
for (const type of ["scroll", "focusin", "click"]) addEventListener(type, notePlace);
addEventListener("click", rememberCard);
addEventListener("keydown", onKey);
addEventListener("hashchange", route);
history.scrollRestoration = "manual";
setTheme();
document.documentElement.classList.add("live");
route();
