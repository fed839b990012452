// Whether the site can be reached. A phone often believes that it is online when nothing gets through.

export const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** What a proxy answers for a site that is down, and the site while its database is. */
export const isOutage = (response) => response.status > 501;

/** The site's own words for an outage, such as a full disk. A proxy's page is not shown. */
export async function wordsOfOutage(response) {
  const isOwn = response.headers.has("X-Request-ID") && response.headers.get("Content-Type")?.startsWith("text/plain");
  return isOutage(response) && isOwn ? response.text() : "";
}

export function isReachable(withinMs = 2500) {
  return fetch("/healthz", { cache: "no-store", redirect: "manual", signal: AbortSignal.timeout(withinMs) }).then(
    (response) => !isOutage(response),
    () => false,
  );
}
