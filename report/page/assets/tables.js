"use strict";
// Sorts the tables that are in the markup, by a cell's data-value or else its text.

/** @param {HTMLTableElement} table */
function makeSortable(table) {
  const headers = [...table.rows[0].cells];
  const body = table.tBodies[0];
  for (const [column, header] of headers.entries()) {
    header.replaceChildren(make("button", "", ...header.childNodes));
    header.addEventListener("click", () => {
      const numeric = "value" in body.rows[0].cells[column].dataset;
      const descending = header.ariaSort ? header.ariaSort === "ascending" : numeric;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = descending ? "descending" : "ascending";
      const rows = [...body.rows].sort((first, second) => {
        const [a, b] = (descending ? [second, first] : [first, second]).map((row) => row.cells[column]);
        return numeric ? Number(a.dataset.value) - Number(b.dataset.value) : naturally(a.textContent, b.textContent);
      });
      body.append(...rows);
    });
  }
}
