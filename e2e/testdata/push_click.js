// Clicks a notification in the worker whose source is on standard input, and prints what it did.
// The argument is the case: {url, tabs, page}. With no page, Belfry cannot be reached.
const { url, tabs, page } = JSON.parse(process.argv[2]);
const origin = "https://belfry.test";
const did = [];
const listeners = {};

const self = {
  location: { origin },
  addEventListener: (type, listener) => (listeners[type] = listener),
  clients: {
    // The worker controls none of the tabs.
    matchAll: async ({ includeUncontrolled }) =>
      (includeUncontrolled ? tabs : []).map((tab) => ({ url: origin + tab, focus: async () => did.push(`focus ${tab}`) })),
    openWindow: async (address) => did.push(`open ${address.replace(origin, "")}`),
  },
};
const fetch = async (address, { headers }) => {
  if (!page || address !== origin + url || headers.Accept !== "application/json") throw new TypeError("Failed to fetch");
  return Response.json({ page });
};

require("node:vm").runInNewContext(require("node:fs").readFileSync(0, "utf8"), { self, fetch, URL, AbortSignal });
listeners.notificationclick({
  notification: { data: { url }, close: () => did.push("close") },
  waitUntil: (work) => work.then(() => console.log(did.join(", "))),
});
