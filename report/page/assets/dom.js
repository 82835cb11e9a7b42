"use strict";
// Making and finding elements. Text only ever becomes a text node.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * Returns an element that the templates always write.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${id}`);
  return element;
}

/**
 * @param {string} fragment A place in this page, with its #.
 * @param {...(Node | string)} children
 */
function link(fragment, ...children) {
  const anchor = make("a", "", ...children);
  anchor.setAttribute("href", fragment);
  return anchor;
}

/** @param {string} name One of the symbols in templates/icons.html. */
function icon(name) {
  const copy = document.importNode(byId("icon", HTMLTemplateElement).content, true);
  copy.querySelector("use")?.setAttribute("href", `#i-${name}`);
  return copy;
}

/** @param {number} n */
function number(n) {
  return n.toLocaleString("en-US");
}

/**
 * Gives the address of a view. Settings that are empty are left out.
 * @param {string} view
 * @param {URLSearchParams | Record<string, string>} settings
 */
function viewAddress(view, settings) {
  const query = new URLSearchParams([...new URLSearchParams(settings)].filter(([, value]) => value)).toString();
  return `#${view}${query && "?"}${query}`;
}

/** Returns what follows the ? in the address. */
function currentSettings() {
  return new URLSearchParams(/\?(.*)/.exec(location.hash)?.[1]);
}

/**
 * Puts a setting in the address, without a step in the browser's history.
 * @param {string} view
 * @param {string} name
 * @param {string} value
 */
function keepSetting(view, name, value) {
  const settings = currentSettings();
  settings.set(name, value);
  keepAddress(viewAddress(view, settings));
}

/**
 * Ties the controls with the ids PREFIX-NAME to the settings of a view.
 * @param {string} view
 * @param {string} prefix
 * @param {string[]} names
 * @param {() => void} update Is called after each change.
 * @returns {() => URLSearchParams} Brings the controls up to date, and gives the settings.
 */
function bindFilters(view, prefix, names, update) {
  const controls = names.flatMap((name) => {
    const control = document.getElementById(`${prefix}-${name}`);
    return control instanceof HTMLInputElement || control instanceof HTMLSelectElement ? [{ name, control }] : [];
  });
  for (const { name, control } of controls) {
    control.addEventListener("input", () => {
      keepSetting(view, name, control.value);
      update();
    });
  }
  return () => {
    const settings = currentSettings();
    for (const { name, control } of controls) {
      const value = settings.get(name) ?? "";
      if (control.value !== value) control.value = value;
      // An address may ask for what the page has none of.
      if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.add(new Option(value, value, false, true));
    }
    return settings;
  };
}

const naturally = new Intl.Collator("en", { numeric: true }).compare;
