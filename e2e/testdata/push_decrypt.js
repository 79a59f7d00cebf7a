// Decrypts the push on standard input with http_ece. The arguments are the browser's private key and secret, in hex.
const privateKey = require("node:crypto").createECDH("prime256v1");
privateKey.setPrivateKey(process.argv[2], "hex");
const authSecret = Buffer.from(process.argv[3], "hex").toString("base64url");
process.stdout.write(require("http_ece").decrypt(require("node:fs").readFileSync(0), { version: "aes128gcm", privateKey, authSecret }));
