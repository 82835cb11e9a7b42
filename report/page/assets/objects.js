"use strict";
// The list of objects: search, filters and sorting, all kept in the address.

const workloadKinds = ["Deployment", "StatefulSet", "DaemonSet", "CronJob", "Job", "ReplicationController"];
const leadingKinds = ["Node", ...workloadKinds, "Service", "Ingress", "PersistentVolumeClaim", "Pod"];
const pageSize = 100;

/** @param {string} age As kubectl gives it: "2d3h". */
function seconds(age) {
  /** @type {Record<string, number>} */
  const units = { s: 1, m: 60, h: 3600, d: 86400, y: 31536000 };
  return [...age.matchAll(/(\d+)([smhdy])/g)].reduce((sum, [, n, unit]) => sum + Number(n) * units[unit], age ? 0 : Number.MAX_SAFE_INTEGER);
}

/**
 * Ranks by state, then what a finding concerns, then by kind.
 * @param {Item} item
 */
function urgency(item) {
  const kind = leadingKinds.indexOf(item.kind);
  return 1000 * stateOrder.indexOf(item.state) + (seriousFinding(item) ? 0 : 100) + (kind < 0 ? leadingKinds.length : kind);
}

const stateOrder = [...stateNames.keys()];

/** @param {Item} item */
function seriousFinding(item) {
  return item.findings?.find(({ severity }) => severity !== "info");
}

/** @type {Map<string, (item: Item) => string | number>} */
const sortKeys = new Map([
  ["health", urgency],
  ["kind", (item) => item.kind],
  ["namespace", (item) => item.namespace],
  ["name", (item) => item.name],
  ["message", (item) => item.message],
  ["age", /** @type {(item: Item) => string | number} */ ((item) => seconds(item.age))],
]);

/**
 * Sorts the distinct keys rather than the items, of which there may be 400,000.
 * @param {Item[]} items
 * @param {string} sort A column, with a "-" in front for descending order.
 */
function sortItems(items, sort) {
  const groups = Map.groupBy(items, sortKeys.get(sort.replace(/^-/, "")) ?? urgency);
  const keys = [...groups.keys()].sort((a, b) => (typeof a === "number" ? a - Number(b) : naturally(a, String(b))));
  return (sort.startsWith("-") ? keys.reverse() : keys).flatMap((key) => groups.get(key) ?? []);
}

/**
 * What is only referred to is listed if a finding is about it, or more is known of it.
 * @param {Item} item
 */
function isListed(item) {
  return !["missing", "not-captured", "external"].includes(item.state) || item.findings !== undefined || item.message !== "";
}

/** @param {Item} item */
function objectRow(item) {
  const finding = seriousFinding(item);
  const tag = finding ? [make("span", `tag ${finding.severity}`, finding.subject === item.row ? "cause" : "affected")] : [];
  const said = make("span", "said", ...tag, item.message);
  said.title = item.message;
  const cells = [stateLabel(item.state), legible(item.kind), legible(item.namespace), link(itemAddress(item), legible(item.name)), said];
  return make("tr", "", ...cells.map((cell) => make("td", "", cell)), make("td", "amount", item.age));
}

class ObjectList {
  /** @type {Item[]} */
  #found = [];
  #sorted = { sort: "", items: this.#found };
  #rows = byId("object-rows", HTMLTableSectionElement);
  #headers = [...byId("object-table", HTMLTableElement).rows[0].cells];
  #chips = new Map(stateOrder.map((state) => [state, make("button", state)]));
  #settings = bindFilters("objects", "object", ["q", "kind", "ns"], () => this.update());
  #all;
  #listed;
  #scope;

  /**
   * @param {Inventory} inventory
   * @param {Scope} scope
   */
  constructor({ items }, scope) {
    this.#scope = scope;
    this.#all = items;
    this.#listed = items.filter(isListed);
    this.#addOptions("object-kind", (item) => item.kind);
    this.#addOptions("object-ns", (item) => item.namespace);
    for (const [state, chip] of this.#chips) {
      chip.addEventListener("click", () => this.#set("health", chip.ariaPressed === "true" ? "" : state));
      byId("object-health", HTMLElement).append(chip);
    }
    for (const header of this.#headers) {
      header.addEventListener("click", () => this.#set("sort", (header.ariaSort === "ascending" ? "-" : "") + header.dataset.sort));
    }
    byId("object-finding", HTMLElement).addEventListener("click", () => this.#set("finding", ""));
    byId("object-more", HTMLElement).addEventListener("click", () => this.#showMore()?.querySelector("a")?.focus());
  }

  /**
   * @param {string} id
   * @param {(item: Item) => string} valueOf
   */
  #addOptions(id, valueOf) {
    for (const [value, items] of [...Map.groupBy(this.#listed, valueOf)].sort(([a], [b]) => naturally(a, b))) {
      if (value) byId(id, HTMLSelectElement).add(new Option(`${legible(value)} (${number(items.length)})`, value));
    }
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  #set(name, value) {
    keepSetting("objects", name, value);
    this.update();
  }

  /** Shows what the address asks for, with at least as many rows as were shown before. */
  update(rows = 0) {
    const settings = this.#settings();
    const sort = settings.get("sort") || "health";
    if (this.#sorted.sort !== sort) this.#sorted = { sort, items: sortItems(this.#listed, sort) };
    for (const header of this.#headers) {
      header.ariaSort = sort === header.dataset.sort ? "ascending" : sort === `-${header.dataset.sort}` ? "descending" : null;
    }

    const search = new Search(settings.get("q"), this.#scope);
    const matching = search.filter(this.#sorted.items.filter(this.#filter(settings)), (item) => this.#textOf(item));
    const byState = Map.groupBy(matching, (item) => item.state);
    const health = settings.get("health");
    for (const [state, chip] of this.#chips) {
      chip.replaceChildren(stateLabel(state), number(byState.get(state)?.length ?? 0));
      chip.ariaPressed = String(state === health);
      chip.hidden = state !== health && !byState.has(state);
    }
    byId("object-finding", HTMLElement).hidden = !settings.get("finding");
    this.#found = health ? (byState.get(health) ?? []) : matching;
    this.#rows.replaceChildren();
    this.#showMore(Math.max(rows, pageSize));
    this.#noteGaps(settings, search);
  }

  /**
   * Says what was not captured of the kind or namespace that is asked for, or of all if nothing is found.
   * @param {URLSearchParams} settings
   * @param {Search} search
   */
  #noteGaps(settings, search) {
    const type = this.#scope.types.find((other) => other.type.split(".", 1)[0] === settings.get("kind")) ?? search.type;
    const namespace = settings.get("ns") || search.namespace;
    const asked = type || namespace || this.#found.length === 0;
    byId("object-gaps", HTMLElement).replaceChildren(...(asked ? gapNotes(this.#scope, type, namespace) : []));
  }

  /** @param {URLSearchParams} settings */
  #filter(settings) {
    const [kind, namespace, finding] = ["kind", "ns", "finding"].map((name) => settings.get(name));
    const kinds = kind === "workloads" ? workloadKinds : [kind];
    return (/** @type {Item} */ item) =>
      (!kind || kinds.includes(item.kind)) &&
      (!namespace || item.namespace === namespace) &&
      (!finding || item.findings?.some(({ id }) => id === finding));
  }

  /** @param {Item} item */
  #textOf(item) {
    const { kind, namespace, name, state, message, node } = item;
    return (item.text ??= `${kind}/${name} ${namespace}/${name} ${state} ${message} ${this.#all[node - 1]?.name ?? ""}`.toLowerCase());
  }

  /** Adds some rows, and returns the first of them. */
  #showMore(count = pageSize) {
    const before = this.#rows.rows.length;
    this.#rows.append(...this.#found.slice(before, before + count).map(objectRow));
    const shown = this.#rows.rows.length;
    byId("object-count", HTMLElement).textContent = shown ? `${number(shown)} of ${number(this.#found.length)} shown` : "No object matches.";
    byId("object-more", HTMLElement).hidden = shown === this.#found.length;
    return this.#rows.rows.item(before);
  }
}

const loadObjectList = once(async () => new ObjectList(await loadInventory(), await loadScope()));
