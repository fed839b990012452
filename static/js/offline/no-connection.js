// The page for an address that is not stored: it links to those that are.

import { storedIndex, storedPage } from "./shelf.js";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function rowOf({ addresses, title, day, meal }) {
  const row = make("li");
  row.append(make("a", { href: addresses[0], textContent: title, className: "grow" }));
  const when = day && new Date(`${day}T12:00`).toLocaleDateString("en-GB", { weekday: "short", day: "numeric" });
  if (when) row.append(make("span", { textContent: `${when}, ${meal}`, className: "small muted" }));
  return row;
}

const today = new Date().toLocaleDateString("sv"); // as 2030-01-31
const index = self.caches && (await storedIndex());
for (const page of index?.pages ?? []) {
  const section = document.getElementById(`stored-${page.kind}`);
  if (!section || (page.day && page.day < today) || !(await storedPage(page.addresses[0]))) continue;
  section.querySelector("ul").append(rowOf(page));
  section.hidden = false;
}
document.getElementById("nothing-stored").hidden = Boolean(document.querySelector(".stored-pages li"));
addEventListener("online", () => location.reload());
