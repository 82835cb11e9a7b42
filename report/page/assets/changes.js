"use strict";
// Filters the changes of a comparison, which are all in the markup.

const changeSettings = bindFilters("changes", "change", ["q", "change", "ns"], filterChanges);

async function filterChanges() {
  const cards = [...(document.getElementById("change-list")?.querySelectorAll("details") ?? [])];
  if (cards.length === 0) return;
  const scope = await loadScope();
  const settings = changeSettings();
  const fitting = cards
    .filter((card) => ["change", "ns"].every((name) => !settings.get(name) || settings.get(name) === card.dataset[name]))
    .map((card) => ({ card, type: card.dataset.type ?? "", namespace: card.dataset.ns ?? "", name: card.dataset.name ?? "" }));
  const found = new Search(settings.get("q"), scope).filter(fitting, ({ card, namespace, name }) => `${namespace}/${name} ${card.textContent}`.toLowerCase());
  // A link to a card shows it, whatever the filter.
  for (const card of cards) card.hidden = location.hash.split("?", 1)[0] !== `#${card.id}`;
  for (const { card } of found) card.hidden = false;
  const shown = cards.filter((card) => !card.hidden).length;
  byId("change-count", HTMLElement).textContent = shown ? `${number(shown)} of ${number(cards.length)} shown` : "No change matches.";
}
