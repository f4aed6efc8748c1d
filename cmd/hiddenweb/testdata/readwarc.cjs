// Reads a WARC file with npm's warcio, and prints a JSON line for each request and response. warcio
// neither checks digests nor fails on a damaged file, so this computes them from the bytes that it gives.
const { createHash } = require("node:crypto");
const { createReadStream } = require("node:fs");
const { WARCParser } = require("warcio");

const records = (parseHttp) => new WARCParser(createReadStream(process.argv[2]), { parseHttp });

async function hasDigest(record, field) {
  const [algorithm, stated] = record.warcHeader(field).split(":");
  return createHash(algorithm).update(await record.readFully()).digest("hex") === stated;
}

async function main() {
  const blocks = new Map();
  for await (const record of records(false)) {
    blocks.set(record.warcHeader("WARC-Record-ID"), await hasDigest(record, "WARC-Block-Digest"));
  }
  for await (const record of records(true)) {
    if (record.warcType !== "request" && record.warcType !== "response") continue;
    console.log(JSON.stringify({
      type: record.warcType,
      url: record.warcTargetURI,
      line: record.httpHeaders.statusline,
      sound: (await hasDigest(record, "WARC-Payload-Digest")) && blocks.get(record.warcHeader("WARC-Record-ID")),
    }));
  }
}

main();
