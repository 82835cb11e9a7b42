"use strict";
// One object: its findings, events, logs, YAML and neighbours.

/**
 * Returns what the view of an object holds.
 * @param {string[]} path Its type, its namespace if it has one, and its name.
 */
async function objectView(path) {
  const inventory = await loadInventory();
  const [type, namespace, name] = path.length > 2 ? path : [path[0], "", path[1] ?? ""];
  const kind = type.split(".", 1)[0];
  const item = inventory.items.find((other) => other.name === name && other.namespace === namespace && other.type === type);
  const crumbs = make("p", "crumbs", link("#objects", "Objects"));
  if (namespace) crumbs.append(listLink(inventory, "", namespace, namespace) ?? make("span", "", legible(namespace)));
  crumbs.append(listLink(inventory, kind, namespace, kind) ?? make("span", "", legible(kind)));
  const title = make("div", "subject", make("h1", "", legible(name)));
  if (!item) {
    const scope = await loadScope();
    const gaps = gapNotes(scope, scope.types.find((other) => other.type === type), namespace);
    return [crumbs, title, make("p", "", "This page does not hold that object."), ...gaps];
  }

  title.append(stateLabel(item.state), make("span", "note", item.age && `${item.age} old`));
  const detail = await loadDetail(item);
  const { dependsOn, usedBy } = detail ?? nearestOf(item, inventory);
  const main = make("div", "", ...(detail ? detailSections(detail) : leftOutSection(item)));
  const side = make("div", "", ...neighbourSection("Relies on", dependsOn, item, inventory), ...neighbourSection("Used by", usedBy, item, inventory));
  return [crumbs, title, ...summaryOf(item, inventory), make("div", "columns", main, side)];
}

/**
 * Links to the list of a kind in a namespace, unless that would be empty. Either may be "" for all.
 * @param {Inventory} inventory
 * @param {string} kind
 * @param {string} ns
 * @param {string} text
 */
function listLink({ items }, kind, ns, text) {
  const any = items.some((item) => (!kind || item.kind === kind) && (!ns || item.namespace === ns) && isListed(item));
  return any ? link(viewAddress("objects", { kind, ns }), legible(text)) : undefined;
}

/**
 * @param {Item} item
 * @param {Inventory} inventory
 */
function summaryOf(item, inventory) {
  const { loads } = inventory;
  const absences = new Map([
    ["missing", "Other objects refer to it, and it does not exist."],
    ["not-captured", "Other objects refer to it. It was not captured, and may well exist."],
    ["external", "It is no object of the Kubernetes API."],
  ]);
  /** @type {HTMLElement[]} */
  const parts = [make("p", "", item.message || (absences.get(item.state) ?? "")), ...(loads[item.row] ?? []).map((load) => make("div", "note", load))];
  const content = item.type === "Namespace" && listLink(inventory, "", item.name, "List its objects");
  if (content) parts.push(make("p", "note", content));
  if (item.findings) parts.push(make("ul", "panel rows concerns", ...item.findings.slice(0, pageSize).map((finding) => concern(finding, item))));
  return parts;
}

/**
 * @param {Finding} finding
 * @param {Item} item
 */
function concern({ id, severity, message, subject }, item) {
  const text = document.getElementById(`finding-${id}`) ? link(`#finding-${id}`, message) : message;
  const role = make("span", "note", subject === item.row ? "the cause is here" : "affects this");
  return make("li", severity, make("span", "badge", icon(severity), severity), make("span", "", text), role);
}

/**
 * Returns the neighbours that the index knows: by ownership, and between pods and nodes.
 * @param {Item} item
 * @param {Inventory} inventory
 */
function nearestOf(item, { items }) {
  /** @type {(rows: number[], type: string) => Neighbour[]} */
  const as = (rows, type) => rows.filter(Boolean).map((row) => ({ row, type }));
  /** @type {(column: "owner" | "node") => number[]} */
  const naming = (column) => items.filter((other) => other[column] === item.row).map(({ row }) => row);
  /** @type {(all: Neighbour[]) => Part<Neighbour>} */
  const part = (all) => ({ items: all.slice(0, pageSize), more: Math.max(0, all.length - pageSize) });
  return {
    dependsOn: part([...as(naming("owner"), "owns"), ...as([item.node], "runsOn")]),
    usedBy: part([...as([item.owner], "owns"), ...as(naming("node"), "runsOn")]),
  };
}

/**
 * @param {string} title
 * @param {Part<Neighbour>} neighbours
 * @param {Item} home
 * @param {Inventory} inventory
 */
function neighbourSection(title, neighbours, home, { items }) {
  if (neighbours.items.length + neighbours.more === 0) return [];
  const list = make("ul", "panel rows neighbours");
  for (const { row, type } of neighbours.items) {
    const item = items[row - 1];
    const state = make("span", `status ${item.state}`, icon(item.state));
    state.role = "img";
    state.title = state.ariaLabel = stateNames.get(item.state) ?? "";
    const name = item.namespace && item.namespace !== home.namespace ? `${item.namespace}/${item.name}` : item.name;
    const anchor = link(itemAddress(item), make("span", "kind", legible(item.kind)), " ", legible(name));
    anchor.className = "ref";
    list.append(make("li", "", state, anchor, make("span", "note", type.replace(/[A-Z]/g, (c) => ` ${c.toLowerCase()}`))));
  }
  return [make("h2", "", title), list, ...leftOutNote(neighbours.more, "more")];
}

/**
 * @param {number} count
 * @param {string} what
 */
function leftOutNote(count, what) {
  return count ? [make("p", "note", `${number(count)} ${what} left out of this page.`)] : [];
}

/** @param {Item} item */
function leftOutSection(item) {
  const advice = item.namespace ? ` A page made with -n ${legible(item.namespace)} has more room for them.` : "";
  const text = `Its YAML, events and further neighbours were left out to keep this file small.${advice}`;
  return [make("h2", "", "Detail"), make("p", "panel padded", text)];
}

/** @param {Detail} detail */
function detailSections({ events, logs, yaml }) {
  return [...eventSection(events), ...logs.flatMap(logSection), ...yamlSection(yaml)];
}

/** @param {Part<EventLine>} events */
function eventSection({ items, more }) {
  if (items.length === 0) return [];
  const rows = items.map(({ type, reason, message, count, age }) => {
    const severity = type === "Warning" ? "warning" : "info";
    const label = make("span", `status ${severity}`, icon(severity), reason);
    label.title = type;
    const when = [count > 1 && `\u00d7${number(count)}`, age && `${age} ago`].filter(Boolean).join(", ");
    return make("tr", "", make("td", "", label), make("td", "", message), make("td", "amount note", when));
  });
  return [make("h2", "", "Events"), make("div", "panel scroll", make("table", "events", make("tbody", "", ...rows))), ...leftOutNote(more, "older events")];
}

/** @param {LogTail} tail */
function logSection({ container, previous, earlier, lines }) {
  const about = [previous ? "the run before" : "the current run", earlier && `last ${lines.length} of ${number(earlier + lines.length)} lines`];
  const log = make("pre", "log", ...lines.map((line) => make("span", "", line)));
  requestAnimationFrame(() => (log.scrollTop = log.scrollHeight));
  return [make("h2", "", `Log of ${container}`, make("small", "", about.filter(Boolean).join(", "))), log];
}

/** @param {Excerpt} yaml */
function yamlSection({ lines, cut }) {
  if (lines.length === 0) return [];
  const code = make("pre", "panel yaml", ...lines.map(yamlLine));
  const copy = make("button", "copy", "Copy");
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(`${lines.join("\n")}\n`);
      copy.textContent = "Copied";
    } catch {
      // Not every place that shows an attachment grants the clipboard.
      getSelection()?.selectAllChildren(code);
      copy.textContent = "Selected";
    }
  });
  const note = cut ? [make("p", "gaps", icon("info"), "Parts of this large object are left out; cmt get -o yaml has it whole.")] : [];
  return [make("h2", "", "YAML", copy), ...note, code];
}

/**
 * Marks a line's key, and what redaction has put in the place of a value.
 * @param {string} line
 */
function yamlLine(line) {
  const [, indent = "", key = "", value = line] = /^([ -]*)([\w./-]+)(:(?: .*)?)$/.exec(line) ?? [];
  // In a Secret's data the marker is in base64.
  const pieces = value.split(/(REDACTED-[0-9a-f-]+|UkVEQUNURUQt[\w+/=]+)/);
  const marked = pieces.map((piece, i) => (i % 2 ? make("mark", piece.startsWith("REDACTED") ? "" : "encoded", piece) : piece));
  return make("span", "", indent, make("span", "key", key), ...marked);
}
