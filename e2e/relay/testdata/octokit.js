// Gives each webhook on standard input to @octokit/webhooks, and prints what it made of them. The argument is the secret.
async function read(Webhooks, { Header, Body }) {
  const webhooks = new Webhooks({ secret: process.argv[2] });
  const reading = {};
  webhooks.onAny(({ id, name }) => Object.assign(reading, { Event: name, DeliveryID: id, Parsed: name }));
  const [id, name, signature] = ["X-Github-Delivery", "X-Github-Event", "X-Hub-Signature-256"].map((header) => Header[header]?.[0]);
  const payload = Buffer.from(Body, "base64").toString();
  try {
    await webhooks.verifyAndReceive({ id, name, signature, payload });
    return { ...reading, IsVerified: true };
  } catch (error) {
    return { Error: error.message, IsVerified: await webhooks.verify(payload, signature).catch(() => false) };
  }
}

// The package is an ES module, and only require looks in NODE_PATH.
import(require.resolve("@octokit/webhooks")).then(async ({ Webhooks }) => {
  const webhooks = JSON.parse(await require("node:stream/consumers").text(process.stdin));
  console.log(JSON.stringify(await Promise.all(webhooks.map((webhook) => read(Webhooks, webhook)))));
});
