// Calls `retake mcp` through the official SDK, and prints what it heard: mcp_client.mjs CALLS PROGRAM ARGUMENT...
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [calls, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
const errors = [];
client.onerror = (error) => errors.push(String(error));
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
await client.ping();

const { tools } = await client.listTools();
const results = [];
for (const call of JSON.parse(calls)) results.push(await client.callTool({ name: "browser_action", arguments: call }));
await client.close();
console.log(JSON.stringify({ tools, results, errors }));
