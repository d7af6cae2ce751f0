// Sorts and searches the rows of the collection's page.

const form = document.querySelector("form");
const body = document.querySelector("tbody");
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();
const lots = [...body.rows].map((row, place) => {
  const { verdict, mean, tested, due } = row.dataset;
  const name = row.cells[0].textContent;
  return { row, place, name, verdict, mean: Number(mean), tested, due };
});

const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const byDate = (a, b) => (Date.parse(a) || 9e15) - (Date.parse(b) || 9e15); // undated lots go last
const ORDERS = {
  place: (a, b) => a.place - b.place,
  name: (a, b) => byName(a.name, b.name),
  lowest: (a, b) => a.mean - b.mean,
  highest: (a, b) => b.mean - a.mean,
  tested: (a, b) => byDate(a.tested, b.tested),
  due: (a, b) => byDate(a.due, b.due),
};

function show() {
  const chosen = new FormData(form);
  const words = plain(chosen.get("search")).split(/\s+/);
  const verdicts = chosen.getAll("verdict");
  const shown = lots
    .filter((lot) => verdicts.includes(lot.verdict))
    .filter((lot) => words.every((word) => plain(lot.name).includes(word)))
    .sort(ORDERS[chosen.get("order")]);
  body.replaceChildren(...shown.map((lot) => lot.row));
  form.elements.shown.value = shown.length < lots.length ? `${shown.length} shown` : "";
}

form.addEventListener("input", show);
form.addEventListener("submit", (event) => event.preventDefault());
