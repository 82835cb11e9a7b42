"use strict";
// The reader's place: kept for each step of the browser's history, and moved by the keyboard.

/**
 * @typedef {object} Place
 * @property {number} scroll
 * @property {number} rows How many the list of objects shows.
 * @property {Element | null} cursor What was last focused or clicked in the view.
 */

/** @type {Map<unknown, Place>} By history.state. */
const places = new Map();

/** @type {string | null} The address of what is on screen, or null while that is being changed. */
let shownAddress = null;

/**
 * Changes the address without a step in the browser's history.
 * @param {string} address
 */
function keepAddress(address) {
  history.replaceState(history.state, "", address);
  shownAddress = location.hash;
}

/** @param {Event} event */
function notePlace({ type, target }) {
  if (location.hash !== shownAddress) return;
  if (history.state === null) history.replaceState(Math.random(), "");
  const moved = type !== "scroll" && target instanceof Element && target.closest(".view.current");
  places.set(history.state, {
    scroll: scrollY,
    rows: byId("object-rows", HTMLTableSectionElement).rows.length,
    cursor: moved ? target : (places.get(history.state)?.cursor ?? null),
  });
}

/** @param {Place} place */
function returnTo({ scroll, cursor }) {
  const left = cursor?.closest("a, summary");
  // What the scripts show has been made anew.
  const again = [...document.querySelectorAll(".view.current a")].find((a) => a.getAttribute("href") === left?.getAttribute("href"));
  const stop = left?.isConnected ? left : again;
  if (stop instanceof HTMLElement || stop instanceof SVGElement) stop.focus({ preventScroll: true });
  scrollTo(0, scroll);
}

/**
 * Goes to the next stop, or the one before, from wherever the reader is.
 * @param {boolean} forward
 */
function moveFocus(forward) {
  const stops = [...document.querySelectorAll(".view.current :is(summary, tbody a[href], .rows a)")].filter((stop) => stop.checkVisibility());
  const from = [document.activeElement, places.get(history.state)?.cursor].find((element) => element?.closest(".view.current"));
  /** @type {(side: number) => (stop: Element) => boolean} */
  const lies = (side) => (stop) => !from || (from.compareDocumentPosition(stop) & side) !== 0;
  const next = forward ? stops.find(lies(Node.DOCUMENT_POSITION_FOLLOWING)) : from && stops.findLast(lies(Node.DOCUMENT_POSITION_PRECEDING));
  if (next instanceof HTMLElement) next.focus();
}
