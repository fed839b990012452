// The service worker. The network always comes first: a stored page is shown only when the site is out of reach.

import { after, isOutage, isReachable } from "./connection.js";
import { people } from "./memory.js";
import { NO_CONNECTION, SYNC_TAG, sendWaiting } from "./outbox.js";
import { aboutCopy, storedPage } from "./shelf.js";
import { NO_CONNECTION_PAGE, dropOldFiles, filesOf, storeFiles, storeOpened, storePages } from "./stocking.js";

const LIST_OR_WEEK = /^\/(shopping|week|week\/[\d-]+)\/$/;
const DISH = /^\/(cook|recipes)\/\d+\/$/;
const PICTURE = /^\/(pictures|recipes)\//;
const DOUBT_MS = 2500;
const DOUBT_AGAIN_MS = 1000; // when the last page did not come either
const LONGEST_WAIT_MS = 10000; // for a page of which there is a copy
const FIRST_ROUND_MS = 15000; // on a slow line, the worker starts serving before all is stored

let site;
let hasFailed = false;
// The pages that were opened from a copy, with the version of the site that made each.
const versionOf = new Map();

/** Resolves once the site seems out of reach. A page that is merely slow, such as an export, is waited for. */
async function silence(isAnswered) {
  const patience = hasFailed ? DOUBT_AGAIN_MS : DOUBT_MS;
  await after(patience);
  if (isAnswered() || (await isReachable(patience))) await new Promise(() => {});
}

async function openPage(event) {
  const { url } = event.request;
  const { pathname } = new URL(url);
  const mayBeStored = LIST_OR_WEEK.test(pathname) || DISH.test(pathname);
  const askedAt = Date.now();
  let isAnswered = false;
  const live = fetch(event.request).catch(() => null).finally(() => (isAnswered = true));
  const store = (response) => response?.ok && storeOpened(url, response.clone(), askedAt, site.version);
  if (mayBeStored) event.waitUntil(live.then(store).catch(() => {}));
  const copy = mayBeStored ? storedPage(url).catch(() => null) : null;
  const tooLong = after(LONGEST_WAIT_MS).then(async () => ((await copy) ? null : live));

  const response = await Promise.race([live, silence(() => isAnswered), tooLong]);
  hasFailed = !response || isOutage(response);
  if (!hasFailed) return response;
  const stored = await copy;
  // The site's own page of an outage names the cause.
  if (!stored && response?.headers.has("X-Request-ID")) return response;
  versionOf.set(event.resultingClientId, stored ? aboutCopy(stored).version : site.version);
  return stored || (await storedFile(NO_CONNECTION_PAGE, site.version)) || live;
}

const storedFile = (address, version) => caches.match(address, { cacheName: filesOf(version), ignoreVary: true });

async function openFile({ request, clientId }) {
  const ofStoredPage = versionOf.has(clientId) && (await storedFile(request.url, versionOf.get(clientId)));
  if (ofStoredPage) return ofStoredPage;
  const live = fetch(request);
  const response = await Promise.race([live.catch(() => null), after(DOUBT_MS)]);
  return response && !isOutage(response) ? response : ((await storedFile(request.url, site.version)) ?? live);
}

/** A picture that neither comes nor is stored is shown as a covered dish. */
async function openPicture({ request, clientId }) {
  const copy = () => storedPage(request.url).catch(() => null);
  const ofStoredPage = versionOf.has(clientId) && (await copy());
  if (ofStoredPage) return ofStoredPage;
  const live = fetch(request).then((response) => (isOutage(response) ? null : response), () => null);
  const response = await Promise.race([live, after(DOUBT_MS)]);
  return response || (await copy()) || (await live) || (await storedFile(site.standIn, site.version)) || Response.error();
}

let lastRound = Promise.resolve();
let nextRound = null;

/** Rounds run one at a time, and all who ask during one share the next. */
function refresh(opened) {
  if (!nextRound) {
    const addresses = [];
    lastRound = lastRound.then(() => {
      nextRound = null;
      return storePages(site.version, addresses).catch(() => {});
    });
    nextRound = addresses;
  }
  for (const { pathname, search } of opened.map((address) => new URL(address))) {
    if (LIST_OR_WEEK.test(pathname)) nextRound.unshift(pathname + search);
  }
  return lastRound;
}

async function install() {
  await storeFiles(site);
  const open = await self.clients.matchAll({ includeUncontrolled: true });
  await Promise.race([refresh(open.map(({ url }) => url)), after(FIRST_ROUND_MS)]);
  await self.skipWaiting();
}

async function tidy() {
  const { installing, waiting } = self.registration;
  if (!installing && !waiting) await dropOldFiles(site.version);
}

/** The browser tries again later if this fails. The server takes only the changes of whoever is signed in. */
async function sendForEveryone() {
  for (const person of await people()) if ((await sendWaiting(person)) === NO_CONNECTION) throw new Error(NO_CONNECTION);
  await refresh([]);
}

/** `files` are the addresses of the static files of this `version` of the site, and `standIn` that of the covered dish. */
export function start({ version, files, standIn }) {
  site = { version, files, standIn };
  self.addEventListener("install", (event) => event.waitUntil(install()));
  self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim().then(tidy)));
  self.addEventListener("message", (event) => event.waitUntil(refresh([event.source.url]).then(tidy)));
  self.addEventListener("sync", (event) => event.tag === SYNC_TAG && event.waitUntil(sendForEveryone()));
  self.addEventListener("fetch", (event) => {
    const { destination, method, mode, url } = event.request;
    const { pathname } = new URL(url);
    if (method !== "GET" || pathname.startsWith("/api/")) return;
    if (mode === "navigate") event.respondWith(openPage(event));
    else if (files.includes(pathname)) event.respondWith(openFile(event));
    else if (destination === "image" && PICTURE.test(pathname)) event.respondWith(openPicture(event));
  });
}
