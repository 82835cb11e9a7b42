"use strict";
// Reads the data that data.go has written. Rows count from 1, and 0 is none.

/**
 * @typedef {{id: string, severity: string, message: string, subject: number, affected: number[]}} Finding
 * @typedef {object} Index
 * @property {string[]} kind
 * @property {string[]} namespace
 * @property {string[]} name
 * @property {string[]} state
 * @property {string[]} message
 * @property {string[]} age
 * @property {number[]} owner
 * @property {number[]} node
 * @property {Record<number, string[]>} loads
 * @property {Finding[]} findings
 */

/**
 * @typedef {object} Item
 * @property {number} row
 * @property {string} type The kind with its group.
 * @property {string} kind
 * @property {string} namespace
 * @property {string} name
 * @property {string} state
 * @property {string} message
 * @property {string} age
 * @property {number} owner
 * @property {number} node
 * @property {Finding[]} [findings] Those that lie in it or affect it, the worst first.
 * @property {string} [text] What a search looks in, once one has.
 * @typedef {{items: Item[], loads: Index["loads"]}} Inventory
 */

/**
 * @template T
 * @typedef {{items: T[], more: number}} Part
 */

/**
 * @typedef {{lines: string[], cut: boolean}} Excerpt
 * @typedef {{row: number, type: string}} Neighbour
 * @typedef {{type: string, reason: string, message: string, count: number, age: string}} EventLine
 * @typedef {{container: string, previous: boolean, earlier: number, lines: string[]}} LogTail
 * @typedef {{yaml: Excerpt, events: Part<EventLine>, dependsOn: Part<Neighbour>, usedBy: Part<Neighbour>, logs: LogTail[]}} Detail
 */

/**
 * Reads an element that holds JSON, or a JSON string of gzip in base64.
 * @param {Element | null} element
 * @returns {Promise<unknown>}
 */
async function unpack(element) {
  /** @type {unknown} */
  const value = JSON.parse(element?.textContent ?? "null");
  if (typeof value !== "string") return value;
  const binary = atob(value);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * @template T
 * @param {() => T} compute
 * @returns {() => T}
 */
function once(compute) {
  /** @type {T | undefined} */
  let value;
  return () => (value ??= compute());
}

const loadInventory = once(async () => {
  const index = /** @type {Index} */ (await unpack(document.getElementById("index")));
  /** @type {Item[]} */
  const items = index.kind.map((type, i) => ({
    row: i + 1,
    type,
    kind: type.split(".", 1)[0],
    namespace: index.namespace[i],
    name: index.name[i],
    state: index.state[i],
    message: index.message[i],
    age: index.age[i],
    owner: index.owner[i],
    node: index.node[i],
  }));
  for (const finding of index.findings) {
    for (const row of [finding.subject, ...finding.affected]) {
      if (row) (items[row - 1].findings ??= []).push(finding);
    }
  }
  return { items, loads: index.loads };
});

const loadBlocks = once(() =>
  Promise.all(
    [...document.querySelectorAll("script.rows")].map(async (element) => ({
      rows: /** @type {number[]} */ (await unpack(element)),
      details: element.nextElementSibling,
    })),
  ),
);

/**
 * Returns nothing for an item whose detail was left out.
 * @param {Item} item
 */
async function loadDetail(item) {
  const block = (await loadBlocks()).find(({ rows }) => rows.includes(item.row));
  return block && /** @type {Detail[]} */ (await unpack(block.details))[block.rows.indexOf(item.row)];
}

/**
 * Gives what address in links.go does.
 * @param {Item} item
 */
function itemAddress({ type, namespace, name }) {
  return ["#object", ...[type, namespace, name].filter(Boolean).map(encodeURIComponent)].join("/");
}

/**
 * Spells out the characters that would hide or reorder a name. Other text comes that way.
 * @param {string} text
 */
function legible(text) {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** The states with their names, the one that most needs attention first. */
const stateNames = new Map([
  ["Degraded", "Degraded"],
  ["missing", "Missing"],
  ["Progressing", "Progressing"],
  ["Suspended", "Suspended"],
  ["Healthy", "Healthy"],
  ["Unknown", "Unknown"],
  ["deleted", "Deleted"],
  ["not-captured", "Not captured"],
  ["external", "External"],
]);

/** @param {string} state */
function stateLabel(state) {
  return make("span", `status ${state}`, icon(state), stateNames.get(state) ?? state);
}
