// Stands in for OpenCode: plays the capture on stdin to the plugin in $PLUGIN, and refuses replies.
import assert from "node:assert"
import { readFileSync } from "node:fs"

const { default: plugin } = await import(process.env.PLUGIN)
const rows = JSON.parse(readFileSync(0, "utf8"))
const directory = process.cwd()
const started = rows.find((row) => row.event === "plugin.init")
process.argv = started?.payload.argv ?? ["bun", "opencode", ...process.argv.slice(2)]

if (process.env.MAJOR === "1") {
  const refuse = async () => ({ response: { ok: false } })
  const client = {
    session: { get: async () => ({ data: { directory } }), promptAsync: refuse },
    postSessionIdPermissionsPermissionId: refuse,
    _client: process.env.NO_PRIVATE_CLIENT ? undefined : { post: refuse },
  }
  const hooks = await plugin.server({ client })
  for (const { event, hook, payload } of rows) {
    if (hook) await hooks[event]?.(payload?.input, payload?.output)
    else if (payload.type) hooks.event({ event: payload })
  }
} else {
  let done
  const drained = new Promise((resolve) => (done = resolve))
  async function* subscribe() {
    yield* rows.filter((row) => row.payload?.type).map((row) => row.payload)
    done()
  }
  const hooks = {}
  const session = { get: async () => ({ location: { directory } }), hook: (name, run) => (hooks[name] = run) }
  // The MCP server is still starting at the plugin's first look.
  let looks = 0
  const tool = { list: async () => (++looks > 1 ? [{ id: "agent-board_board_report" }] : []) }
  const mcp = { transform() {}, list: async () => ({ data: [{ name: "agent-board", status: { status: "pending" } }] }) }
  const cleanUp = await plugin.setup({ location: { directory }, event: { subscribe }, session, mcp, tool })
  await hooks.prompt()
  assert.equal(looks, 2, "a prompt waits for our tools, and no longer")
  await drained
  if (rows.some((row) => row.event === "cleanup")) await cleanUp()
}
