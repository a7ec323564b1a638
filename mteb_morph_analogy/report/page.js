// A click on a heading sorts by its column, and a second click reverses the order. Cells without a figure stay last.
// Each row has a tbody of its own, which it shares with the errors that it opens to.
document.addEventListener("click", (event) => {
  const heading = event.target.closest("th button")?.parentElement;
  if (!heading) return;
  const table = heading.closest("table");
  const numeric = heading.classList.contains("figure");
  const text = (body) => body.rows[0].cells[heading.cellIndex].textContent.trim();
  const figure = (body) => parseFloat(text(body).replaceAll(",", ""));
  const sorted = heading.getAttribute("aria-sort");
  const sign = (sorted ? sorted === "ascending" : numeric) ? -1 : 1;
  const byFigure = (a, b) => isNaN(figure(a)) - isNaN(figure(b)) || sign * (figure(a) - figure(b)) || 0;
  const byText = (a, b) => sign * text(a).localeCompare(text(b), undefined, { numeric: true });
  const apart = (a, b) => a.classList.contains("apart") - b.classList.contains("apart");
  table.append(...[...table.tBodies].sort((a, b) => apart(a, b) || (numeric ? byFigure : byText)(a, b)));
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
});

// On paper nothing can be clicked, so the folded tables are printed open.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details.fold:not([open])");
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
