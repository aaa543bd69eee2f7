// Opens a page, clicks, and saves the picture: node example.mjs ADDRESS URL
// It needs `npm install @grpc/grpc-js @grpc/proto-loader`, and Retake's proto folder.
import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import grpc from "@grpc/grpc-js";
import { load } from "@grpc/proto-loader";

const [address, url] = process.argv.slice(2);
const includeDirs = [fileURLToPath(new URL("../../proto", import.meta.url))];
const definition = await load("retake/v1/browser_service.proto", { includeDirs });
const { BrowserService } = /** @type {any} */ (grpc.loadPackageDefinition(definition)).retake.v1;
const service = new BrowserService(address, grpc.credentials.createInsecure());
const act = promisify(service.act.bind(service));

const { sessionId } = await act({ action: { launch: { url } } });
try {
  const { step } = await act({ sessionId, action: { click: { target: { point: { x: 450, y: 300 } } } } });
  console.log(step.text);
  await writeFile("click.png", step.screenshot.data);
} finally {
  await act({ sessionId, action: { close: {} } });
}
