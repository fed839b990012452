// Whether the site can be reached. A phone often believes that it is online when nothing gets through.

export const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** What a proxy answers for a site that is down, and the site while its database is. */
export const isOutage = (response) => response.status > 501;

export function isReachable(withinMs = 2500) {
  return fetch("/healthz", { cache: "no-store", redirect: "manual", signal: AbortSignal.timeout(withinMs) }).then(
    (response) => !isOutage(response),
    () => false,
  );
}
