// The pages that are stored: one cache, of one person's. The server's index of them is stored beside them.

export const INDEX = "/offline/pages/";

const PREFIX = "pages-";
const NO_PART_OF_THE_PAGE = ["next", "token"];

export function keyOf(address) {
  const url = new URL(address, location.origin);
  for (const name of NO_PART_OF_THE_PAGE) url.searchParams.delete(name);
  url.searchParams.sort();
  return url.origin + url.pathname + url.search;
}

const shelves = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX));

export async function clearShelvesExcept(person) {
  if (!self.caches) return;
  await Promise.all((await shelves()).filter((name) => name !== PREFIX + person).map((name) => caches.delete(name)));
}

export async function shelfOf(person) {
  await clearShelvesExcept(person);
  return caches.open(PREFIX + person);
}

export async function storedPage(address) {
  const [cacheName] = await shelves();
  return cacheName && caches.match(keyOf(address), { cacheName });
}

export async function storedIndex() {
  return (await storedPage(INDEX))?.json();
}

/** Who was signed in when the page was made: "" for nobody, and undefined if the page does not say. */
export const personOf = (html) => html.match(/<body data-person="(\w*)"/)?.[1];

/** `at` is when the page was asked for. The copy keeps the page's headers, and so its security policy. */
export function copyOf(response, html, { at, stamp, version }) {
  const headers = new Headers(response.headers);
  for (const name of ["Vary", "Content-Length", "Content-Encoding"]) headers.delete(name);
  for (const [name, value] of Object.entries({ At: at, Stamp: stamp, Version: version })) headers.set(`Stored-${name}`, value);
  return new Response(html.replace("<body ", `<body data-stored="${at}" `), { headers });
}

export function aboutCopy({ headers }) {
  return { at: Number(headers.get("Stored-At")), stamp: headers.get("Stored-Stamp"), version: headers.get("Stored-Version") };
}
