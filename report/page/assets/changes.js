"use strict";
// Filters the changes of a comparison, which are all in the markup.

const changeSettings = bindFilters("changes", "change", ["q", "change", "ns"], filterChanges);

function filterChanges() {
  const cards = [...(document.getElementById("change-list")?.querySelectorAll("details") ?? [])];
  if (cards.length === 0) return;
  const settings = changeSettings();
  const matches = matcher(settings.get("q"));
  for (const card of cards) {
    const fits = ["change", "ns"].every((name) => !settings.get(name) || settings.get(name) === card.dataset[name]);
    card.hidden = !fits || !matches(card.textContent.toLowerCase());
  }
  const shown = cards.filter((card) => !card.hidden).length;
  byId("change-count", HTMLElement).textContent = shown ? `${number(shown)} of ${number(cards.length)} shown` : "No change matches.";
}
