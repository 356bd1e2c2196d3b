// Unsaved pictures are too large for session storage, so they wait out a reload in the browser's cache.

const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

const shelf = async () => caches.open("eveable-edits");

/**
 * @param {string} data
 * @returns {string} where it is put. If that fails, it is found missing after a reload.
 */
export function shelve(data) {
  const address = `/shelf/${Date.now()}/${Math.random()}`;
  shelf().then(async (cache) => {
    await cache.put(address, new Response(data));
    for (const old of await cache.keys()) if (Number(old.url.split("/").at(-2)) < Date.now() - KEPT_MS) await cache.delete(old);
  }).catch(() => {});
  return address;
}

/** @param {string} address */
export const unshelve = (address) => shelf().then(async (cache) => (await cache.match(address))?.text()).catch(() => undefined);
