// A click on a heading sorts by its column, and a second click reverses the order. Empty cells stay last.
document.addEventListener("click", (event) => {
  const heading = event.target.closest("th button")?.parentElement;
  if (!heading) return;
  const body = heading.closest("table").tBodies[0];
  const cell = (row) => row.cells[heading.cellIndex];
  const numeric = [...body.rows].some((row) => cell(row).dataset.value);
  const key = (row) => (numeric ? cell(row).dataset.value : cell(row).textContent);
  const sorted = heading.getAttribute("aria-sort");
  const sign = (sorted ? sorted === "ascending" : numeric) ? -1 : 1;
  const compare = (a, b) => (!a || !b ? !a - !b : sign * (numeric ? a - b : a.localeCompare(b)));
  body.append(...[...body.rows].sort((a, b) => compare(key(a), key(b))));
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
});
