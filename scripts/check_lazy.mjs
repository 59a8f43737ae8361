// Finds and calls tools through `proxy --lazy` with the official TypeScript client. check_mcp.py runs this, with the
// folder that has the client, the proxy's command and the tasks as JSON.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const { modules, command, tasks, pidFile } = JSON.parse(process.argv[2]);
const require = createRequire(`${modules}/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "check", version: "1" });
await client.connect(new StdioClientTransport({ command: command[0], args: command.slice(1) }));

async function doTask({ query, tool, arguments: input, expected }) {
  const found = await client.callTool({ name: "find_tools", arguments: { query } });
  const { name, callWith } = JSON.parse(found.content[0].text).find(({ name }) => name === tool);
  const result = await client.callTool({ name: callWith, arguments: { name, arguments: input } });
  assert.ok(!result.isError && result.content[0].text.includes(expected), JSON.stringify(result));
}

const { tools } = await client.listTools();
assert.equal(tools.length, 3);
await Promise.all(tasks.map(doTask));
assert.ok((await client.listPrompts()).prompts.length > 0);

const [killed, ...others] = tasks;
process.kill(Number(readFileSync(pidFile, "utf8")), "SIGKILL");
const lost = await client.callTool({ name: "call_tool", arguments: { name: killed.tool, arguments: killed.arguments } });
assert.ok(lost.isError);
await Promise.all(others.map(doTask));
assert.deepEqual((await client.listTools()).tools, tools);
await client.close();
console.log("ok: three servers behind --lazy, with the TypeScript client");
