// Shows Belfry's pushes and follows a click on one. It has no fetch handler, and caches nothing.
"use strict";

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("push", (event) => {
  // A browser ends the subscription of a worker that shows nothing, so even an unreadable push is shown.
  let push = { title: "Belfry", body: "You have a new notification.", url: "/notifications", tag: "belfry" };
  try {
    push = { ...push, ...event.data.json() };
  } catch {}
  event.waitUntil(self.registration.showNotification(push.title, {
    body: push.body,
    tag: push.tag,
    renotify: false,
    icon: "/static/current/images/icon-192.png",
    badge: "/static/current/images/badge.png",
    data: { url: push.url },
  }));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(focusOrOpen(new URL(event.notification.data.url, self.location.origin)));
});

async function focusOrOpen(url) {
  const tabs = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = tabs.length > 0 && (await pageOf(url));
  const tab = tabs.find((tab) => new URL(tab.url).pathname === page);
  return tab ? tab.focus() : self.clients.openWindow(url.href);
}

// An opaque address names no repository, so Belfry is asked which page it stands for.
async function pageOf(url) {
  if (!url.pathname.startsWith("/notifications/open/")) return url.pathname;
  try {
    // A click allows a window to be opened only for a moment, about a second in some browsers.
    const answer = await fetch(url.href, { headers: { Accept: "application/json" }, signal: AbortSignal.timeout(800) });
    return (await answer.json()).page;
  } catch {
    return null; // opened in a tab, the address still leads to the thread, through signing in if need be
  }
}

// The push service has replaced the subscription, or ended it.
self.addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renew(event)));

async function renew({ oldSubscription, newSubscription }) {
  const subscription = newSubscription ?? (await self.registration.pushManager.subscribe(oldSubscription.options));
  await fetch("/api/user/push-subscriptions", { method: "POST", body: JSON.stringify(subscription) });
}
