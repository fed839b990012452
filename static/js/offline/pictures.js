// The pictures of stored pages. They lie on the person's shelf, since a photo can be private.

import { isOutage } from "./connection.js";
import { keyOf } from "./shelf.js";

const MOST_PICTURES = 150;
const TIMEOUT_MS = 20000;
const PICTURE = /<img class="picture[^"]*" src="(\/[^"]+)"/g;

/** The addresses of the pictures on these stored pages, in the pages' order. */
export async function picturesOn(shelf, pages) {
  const found = new Set();
  for (const { addresses } of pages) {
    const html = (await (await shelf.match(keyOf(addresses[0])))?.text()) ?? "";
    for (const [, address] of html.matchAll(PICTURE)) found.add(address.replaceAll("&amp;", "&"));
  }
  return [...found].slice(0, MOST_PICTURES);
}

/** A picture's address changes with it, so each is fetched once. */
export async function storePictures(shelf, addresses) {
  for (const address of addresses) {
    if (await shelf.match(keyOf(address))) continue;
    const response = await fetch(address, { redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (isOutage(response) || response.status === 429) return;
    if (!response.ok) continue;
    const headers = { "Content-Type": response.headers.get("Content-Type") };
    await shelf.put(keyOf(address), new Response(await response.blob(), { headers }));
  }
}
