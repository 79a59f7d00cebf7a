// The push card of the settings page. Permission is asked only on a press of its button.
const api = "/api/user/push-subscriptions";
const card = () => document.getElementById("browsers");
const serverKey = () => Uint8Array.from(atob(card().dataset.pushKey.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
const hex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

function show(state) {
  for (const part of card().querySelectorAll("[data-push]")) part.hidden = !part.dataset.push.split(" ").includes(state);
}

// This browser's subscription, and its line in the list if Belfry knows it.
async function findSelf() {
  const subscription = await (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
  if (!subscription) return {};
  const fingerprint = hex(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(subscription.endpoint)));
  return { subscription, line: card().querySelector(`[data-fingerprint="${fingerprint}"]`) };
}

async function diagnose() {
  if (!isSecureContext) return "insecure";
  if (!(navigator.serviceWorker && window.PushManager && window.Notification)) return "unsupported";
  const { subscription, line } = await findSelf();
  if (line) line.querySelector("[data-this-browser]").hidden = false;
  if (Notification.permission === "denied") return "denied";
  if (!line) return "off";
  return hex(subscription.options.applicationServerKey) === hex(serverKey()) ? "on" : "stale";
}

async function turnOn() {
  show("asking");
  const permission = await Notification.requestPermission();
  if (permission !== "granted") return show(permission === "denied" ? "denied" : "dismissed");
  await navigator.serviceWorker.register("/push-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  // An old subscription may have another key, or have ended at the push service.
  const { subscription: old, line } = await findSelf();
  await old?.unsubscribe();
  if (line) await fetch(`${api}/${line.dataset.browser}`, { method: "DELETE" });
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: serverKey() });
  const answer = await fetch(api, { method: "POST", body: JSON.stringify(subscription) });
  if (!answer.ok) throw new Error((await answer.json()).message);
  location.reload();
}

document.addEventListener("click", (event) => {
  if (!event.target.closest("#push-on")) return;
  turnOn().catch((error) => {
    document.getElementById("push-error").textContent = error.message;
    show("failed");
  });
});

async function refresh() {
  if (card()?.dataset.pushKey) show(await diagnose().catch(() => "unsupported"));
}
addEventListener("pageshow", refresh);
document.addEventListener("htmx:after:swap", refresh);
