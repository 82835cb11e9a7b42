"use strict";
// What a search means, and why it may not find what exists. scope.go writes what this reads.

/**
 * @typedef {object} SearchedType
 * @property {string} type
 * @property {string} plural
 * @property {string[]} names
 * @property {string} overall
 * @property {string} elsewhere
 * @property {Record<string, string[]>} lists
 * @typedef {{namespaces: string[], types: SearchedType[]}} Scope
 * @typedef {{type: string, namespace: string, name: string}} Named
 */

const loadScope = once(async () => /** @type {Scope} */ (await unpack(document.getElementById("scope"))));

/**
 * Returns the ways in which a word may name objects: TYPE, TYPE/NAME, TYPE/NAMESPACE/NAME or NAMESPACE/TYPE/NAME.
 * A port may follow. Each way has a type, and a part of NAMESPACE/NAME.
 * @param {string} word
 * @param {Scope} scope
 */
function readingsOf(word, { types }) {
  const parts = word.replace(/:(\d+(\/tcp|\/udp)?)?$/, "").split("/");
  return (parts.length > 2 ? [0, 1] : [0]).flatMap((at) => {
    const rest = parts.toSpliced(at, 1).join("/");
    return types.filter(({ names }) => names.includes(parts[at])).map((type) => ({ type, rest }));
  });
}

/** Some words, which may name objects as the page, cmt or kubectl does: "deploy/web", "pods web -n shop". */
class Search {
  #terms;

  /**
   * @param {string | null} text
   * @param {Scope} scope
   */
  constructor(text, scope) {
    const words = (text ?? "")
      .toLowerCase()
      .replace(/(?<!\S)(-n=|--namespace=?)/, "-n ")
      .split(/[\s"(),\u2026]+/)
      .filter((word) => !["", "/", ":", "-a", "--all-namespaces"].includes(word));
    this.namespace = words.includes("-n") ? (words.splice(words.indexOf("-n"), 2)[1] ?? "") : "";
    this.#terms = words.map((word) => ({ word, readings: readingsOf(word, scope) }));
    /** The first type that a word names. Where a name fits several, the earliest wins, as with kubectl. */
    this.type = this.#terms.flatMap(({ readings }) => readings).at(0)?.type;
  }

  /**
   * Takes the name of a type for that type. Only if that finds nothing is it a word like any other.
   * @template {Named} T
   * @param {T[]} items
   * @param {(item: T) => string} textOf In lower case.
   */
  filter(items, textOf) {
    /** @param {boolean} loosely */
    const find = (loosely) =>
      items.filter(
        (item) =>
          item.namespace.includes(this.namespace) &&
          this.#terms.every(({ word, readings }) => {
            if (readings.length === 0) return textOf(item).includes(word);
            const path = `${item.namespace}/${item.name}`.toLowerCase();
            if (readings.some(({ type, rest }) => type.type === item.type && path.includes(rest))) return true;
            return (loosely ? textOf(item) : path).includes(word);
          }),
      );
    const found = find(false);
    return found.length === 0 && this.type ? find(true) : found;
  }
}

/**
 * Returns notes on what the page lacks of a type in a namespace. With no type, pods speak for all.
 * @param {Scope} scope
 * @param {SearchedType | undefined} wanted
 * @param {string} namespace Empty for all.
 */
function gapNotes({ namespaces, types }, wanted, namespace) {
  /** @type {(...children: (Node | string)[]) => HTMLElement} */
  const note = (...children) => make("p", "gaps", icon("not-captured"), make("span", "", ...children));
  const limited = `This page was made with -n, and holds only ${legible(namespaces.join(", "))}.`;
  if (namespaces.length > 0 && namespace && !namespaces.includes(namespace)) return [note(limited)];
  const notes = namespaces.length > 0 && !namespace && !wanted ? [note(limited)] : [];
  if (wanted?.type === "Event") notes.push(note("Events are shown with their objects, and in the ", link("#timeline", "timeline"), "."));

  const type = wanted ?? types.find((other) => other.type === "Pod");
  if (!type) return notes;
  const listed = Object.entries(type.lists).find(([, names]) => names.includes(namespace));
  const why = namespace ? (listed?.[0] ?? type.elsewhere) : type.overall;
  if (!why) return notes;
  const what = `${wanted ? type.plural : "pods and other objects"}${namespace && ` in namespace ${legible(namespace)}`}`;
  return [...notes, note(make("strong", "", "Not captured:"), ` ${what} may be missing (${why}). `, link("#coverage", "See coverage"))];
}
