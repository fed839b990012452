// The worker's part in storing: it fetches what the server's index names, and drops what it does not.

import { isOutage } from "./connection.js";
import { picturesOn, storePictures } from "./pictures.js";
import { INDEX, aboutCopy, clearShelvesExcept, copyOf, keyOf, personOf, shelfOf, storedIndex } from "./shelf.js";

export const NO_CONNECTION_PAGE = "/offline/";

const TIMEOUT_MS = 20000;
const FILES = "files-";

export const filesOf = (version) => FILES + version;

function fetchAhead(address) {
  return fetch(address, { headers: { Purpose: "prefetch" }, cache: "no-store", redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
}

export async function storeFiles({ version, files, standIn }) {
  const cache = await caches.open(filesOf(version));
  await cache.addAll([NO_CONNECTION_PAGE, standIn, ...files].map((address) => new Request(address, { cache: "no-cache" })));
}

/** An older version's files stay for as long as a page of that version does. */
export async function dropOldFiles(version) {
  const names = await caches.keys();
  const inUse = new Set([filesOf(version)]);
  if (names.filter((name) => name.startsWith(FILES)).length < 2) return;
  for (const name of names.filter((each) => !each.startsWith(FILES))) {
    for (const copy of await (await caches.open(name)).matchAll()) inUse.add(filesOf(aboutCopy(copy).version));
  }
  await Promise.all(names.filter((name) => name.startsWith(FILES) && !inUse.has(name)).map((name) => caches.delete(name)));
}

/** A page that the person has just opened is stored at once: the signal may be gone in a moment. */
export async function storeOpened(address, response, at, version) {
  const html = await response.text();
  const person = personOf(html);
  if (person) await (await shelfOf(person)).put(keyOf(address), copyOf(response, html, { at, stamp: "", version }));
}

async function isFresh(shelf, { addresses, stamp, lasts }, version) {
  for (const address of addresses) {
    const copy = await shelf.match(keyOf(address));
    const about = copy && aboutCopy(copy);
    if (about?.stamp !== stamp || about.version !== version || Math.abs(Date.now() - about.at) > lasts * 1000) return false;
  }
  return true;
}

/** Whether it is worth going on to the next page. */
async function store(shelf, { addresses, stamp }, { person, version }) {
  const at = Date.now();
  const response = await fetchAhead(addresses[0]);
  if (isOutage(response) || response.status === 429) return false;
  if (!response.ok) return true;
  const html = await response.text();
  if (personOf(html) !== person) return false;
  for (const address of addresses) await shelf.put(keyOf(address), copyOf(response, html, { at, stamp, version }));
  return true;
}

async function dropUnlisted(shelf, index, pictures, listedAt) {
  const listed = new Set([INDEX, ...pictures, ...index.pages.flatMap(({ addresses }) => addresses)].map(keyOf));
  for (const request of await shelf.keys()) {
    const copy = !listed.has(request.url) && (await shelf.match(request));
    if (copy && aboutCopy(copy).at < listedAt) await shelf.delete(request);
  }
}

/** `opened` are the addresses of lists and weeks that are open now. Throws if the connection fails. */
export async function storePages(version, opened) {
  const listedAt = Date.now();
  const query = new URLSearchParams([...opened, ...((await storedIndex())?.opened ?? [])].map((address) => ["opened", address]));
  const response = await fetchAhead(`${INDEX}?${query}`);
  if (response.type === "opaqueredirect") return clearShelvesExcept("");
  if (!response.ok) return;
  const index = await response.json();
  // The site has been upgraded, and its new worker will do this.
  if (index.version !== version) return void self.registration.update().catch(() => {});
  const shelf = await shelfOf(index.person);
  await shelf.put(keyOf(INDEX), Response.json(index));
  for (const page of index.pages) {
    if (!(await isFresh(shelf, page, version)) && !(await store(shelf, page, index))) return;
  }
  const pictures = await picturesOn(shelf, index.pages);
  await dropUnlisted(shelf, index, pictures, listedAt);
  await storePictures(shelf, pictures);
}
