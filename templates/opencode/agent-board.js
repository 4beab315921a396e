// Written by `agent-board setup opencode`; `--remove` takes it away. For OpenCode 1 and 2.
// It picks out the events that matter, hands them to agent-board in order, and brings replies back.
// Export nothing else: OpenCode 1 would drop the whole file.
import { spawn } from "node:child_process"
import { closeSync, existsSync, openSync } from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"

const SERVER = @SERVER@
const SERVER_COMMAND = @COMMAND@
const LAUNCHER = SERVER_COMMAND[0]
const HOOK = ["--agent-status", "--agent", "opencode"]
const REPLY_READY = 2 // the launcher's exit status
const HOOK_MS = 15_000
const PATIENCE_MS = 3_000 // the longest that OpenCode is ever kept waiting
const POLL_MS = 20
const LAST_HOOK_MS = 1_500 // for the hook that is running as OpenCode exits
const FOR_EACH_LINE = `printf '%s\\n' "$(cat)" | while read -r line; do printf %s "$line" | "$@"; done >/dev/null`
const PROCESSES = { pid: process.pid, parent: process.ppid } // A hook may outlive both.
const RESUMING = /^.*opencode\S* (?:--session|-s)[ =](ses_\w+) *$/m

const ignore = () => {}

// An error in a hook would fail the person's prompt or tool call.
const harmless = (hook) => (...args) => (async () => hook(...args))().catch(ignore)

function briefly(promise) {
  let timer
  const late = new Promise((resolve) => (timer = setTimeout(resolve, PATIENCE_MS)))
  return Promise.race([promise, late]).finally(() => clearTimeout(timer))
}

function run(program, args, input, options) {
  return new Promise((resolve) => {
    const child = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"], ...options })
    let output = ""
    child.on("error", () => resolve({ output: "" }))
    child.on("close", (status) => resolve({ status, output }))
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text))
    child.stdin.on("error", ignore).end(input)
  }).catch(() => ({ output: "" }))
}

function hasTerminal() {
  try {
    closeSync(openSync("/dev/tty"))
    return true
  } catch {
    return false
  }
}

// The sessions of one project. `host` is what differs between the versions: `look(id)` gives a
// session's details, `owns(session)` says if it is this project's, `terminal` is the process that
// the person started, and `replies` has a function for each kind of reply.
function watch(host) {
  const sessions = new Map()
  const closing = new AbortController()
  const unsent = []
  let queue = Promise.resolve()
  let stopWaiting = ignore

  const enqueue = (job) => (queue = queue.then(job).catch(ignore))

  async function find(id, info) {
    if (!sessions.has(id) && (info ??= await briefly(host.look(id)))) {
      const session = { id, cwd: info.directory, title: info.title, text: "" }
      Object.assign(session, { inputs: new Map(), open: new Map() })
      session.root = (info.parentID && (await find(info.parentID))?.root) || session
      sessions.set(id, session)
    }
    return sessions.get(id)
  }

  const payload = (session, name, data) => ({
    hook_event_name: name,
    session_id: session.root.id,
    agent_id: session.root === session ? "" : session.id,
    cwd: session.root.cwd,
    title: session.root.title,
    args: process.argv.slice(2),
    ...PROCESSES,
    data,
  })

  async function send(session, name, data = {}) {
    session.root.reported = true
    const input = JSON.stringify(payload(session, name, data))
    if (closing.signal.aborted) return void unsent.push(input)
    // Detached, because a run ends with a signal to its process group, just as its last events go.
    const hook = run(LAUNCHER, HOOK, input, { timeout: HOOK_MS, detached: true })
    return new Promise((resolve) => {
      stopWaiting = resolve
      hook.then(({ output }) => resolve(output))
    })
  }

  // The waiter ends by itself once no reply is wanted, and is told of one that did not get through.
  async function carryReply(session, name, data) {
    for (let undelivered = false; !closing.signal.aborted; undelivered = true) {
      const input = JSON.stringify({ ...payload(session, name, data), undelivered })
      const waited = await run(LAUNCHER, [...HOOK, "--await-reply"], input, { signal: closing.signal })
      if (waited.status !== REPLY_READY) return
      const { kind, ...reply } = JSON.parse(waited.output)
      if (await harmless(host.replies[kind])(session, reply)) return
    }
  }

  async function ask(session, name, data) {
    session.root.open.set(data.id, { kind: name, sessionID: session.id })
    await send(session, name, data)
    if (host.replies[name]) carryReply(session, name, data).catch(ignore)
  }

  async function start(root) {
    if (!root.reported) root.briefing = await send(root, "start")
  }

  async function begin(session, name, data) {
    await start(session.root)
    Object.assign(session, { running: true, text: "", toolFailed: false, overflow: undefined })
    session.context = await send(session, name, data)
    listen(session)
  }

  // For the board's messages and stops. Each waiter displaces the session's last.
  function listen(session) {
    if (session.root === session) carryReply(session, "wake", {}).catch(ignore)
  }

  // Runs `handle(session)` after everything that came before it.
  const about = (id, handle, info) =>
    enqueue(async () => {
      const session = await find(id, info)
      if (session && host.owns(session.root)) await handle(session)
    })

  // No event tells of a resumed session, and a plugin is not given its terminal's arguments.
  async function noteResumed() {
    const { output } = await run("ps", ["-ww", "-o", "args=", "-p", String(host.terminal)], "")
    const [command, id] = RESUMING.exec(output) ?? []
    if (!id || / (run|--fork) /.test(command)) return
    const reopen = (session) => session.reported || start(session.root).then(() => listen(session))
    about(id, reopen, await host.look(id))
  }
  noteResumed().catch(ignore)

  return {
    enqueue,
    about,
    send,
    prompt: (session, text) => begin(session, "prompt", { text }),
    busy: (session) => session.running || begin(session, "wake"),
    ask,
    answered(session, data) {
      session.root.open.delete(data.requestID ?? data.id)
      return send(session, "answered", data)
    },
    forget: (session) => sessions.delete(session.id),

    async rename(session, title) {
      if (title === session.title) return
      session.title = title
      if (session.reported) await send(session, "title")
    },

    async toolDone(session, callID, failed) {
      session.inputs.delete(callID)
      Object.assign(session, { text: "", toolFailed: failed })
      if (session.running) await send(session, "tool")
    },

    // A subagent that cannot reach the model holds up its parent.
    async retry({ root }, data) {
      root.stalledAt ||= Date.now()
      if (root.running) await send(root, "retry", { ...data, since: root.stalledAt })
    },

    async modelSpoke(session) {
      const { root } = session
      if (root.stalledAt && root.running) await send(root, "resumed")
      root.stalledAt = 0
      session.toolFailed = false
    },

    async finish(session, name, data) {
      if (!session.running) return
      session.inputs.clear()
      Object.assign(session, { running: false, stalledAt: name === "error" ? Date.now() : 0 })
      const outcome = { ...data, text: session.text, toolFailed: session.toolFailed }
      await send(session, name, outcome)
      listen(session)
    },

    async deleted(session) {
      sessions.delete(session.id)
      if (session.reported) await send(session, "deleted")
    },

    async context(id) {
      await briefly(queue)
      const { briefing, context } = sessions.get(id) ?? {}
      return [briefing, context].filter(Boolean).join("\n\n")
    },

    rootOf: (id) => sessions.get(id)?.root.id ?? id,

    // OpenCode is gone within seconds, so what is still queued goes to a process that outlives it.
    close() {
      closing.abort()
      const timer = setTimeout(stopWaiting, LAST_HOOK_MS)
      const end = (session) => session.reported && send(session, "end", { terminal: hasTerminal() })
      const handOver = async () => {
        clearTimeout(timer)
        await Promise.all([...sessions.values()].map(end))
        const args = ["-c", FOR_EACH_LINE, "sh", LAUNCHER, ...HOOK]
        if (unsent.length) await run("/bin/sh", args, unsent.join("\n"), { detached: true })
      }
      return briefly(enqueue(handOver))
    },
  }
}

function version1({ client }) {
  const accepted = async (request) => (await request).response.ok
  const lastPrompt = async (id) =>
    (await client.session.messages({ path: { id } })).data.findLast(({ info }) => info.role === "user")?.info ?? {}
  // No public method answers a question or gives a refusal's reason. Should this private one go,
  // dialogs get no waiter, and the board says to answer them in the terminal.
  const post = (url, body) => accepted(client._client.post({ url, body }))
  const dialogs = client._client?.post && {
    permission: ({ id }, { requestID, decision, message }) =>
      message
        ? post(`/permission/${requestID}/reply`, { reply: decision, message })
        : accepted(
            client.postSessionIdPermissionsPermissionId({
              path: { id, permissionID: requestID },
              body: { response: decision },
            }),
          ),
    question: (_, { requestID, answers }) => post(`/question/${requestID}/reply`, { answers }),
  }
  const board = watch({
    owns: () => true,
    terminal: process.pid,
    look: async (id) => (await client.session.get({ path: { id } })).data,
    replies: {
      ...dialogs,
      // Its dialogs would stay on screen, and lead nowhere.
      async stop({ id, running, open }) {
        const left = running ? [...open] : []
        if (running) await client.session.abort({ path: { id } })
        for (const [requestID, { kind, sessionID }] of left)
          if (kind === "question") await post(`/question/${requestID}/reject`)
          else await dialogs.permission({ id: sessionID }, { requestID, decision: "reject" })
        return true
      },
      // Without `agent`, a session in Plan mode would run the message in Build mode.
      async message(session, { text }) {
        const { id } = session
        const { agent, model } = session.agent ? session : await lastPrompt(id)
        const body = { agent, model, variant: model?.variant, parts: [{ type: "text", text }] }
        return accepted(client.session.promptAsync({ path: { id }, body }))
      },
    },
  })

  function partChanged(session, { part }) {
    const { status, time } = part.state ?? {}
    if (part.type === "step-start") return board.modelSpoke(session)
    if (part.type === "text" && part.time?.end && part.messageID !== session.summaryID)
      session.text = part.text
    if ((status === "completed" || status === "error") && !time?.compacted)
      return board.toolDone(session, part.callID, status === "error")
  }

  const handlers = {
    "session.created": ignore,
    "session.updated": (session, { info }) => board.rename(session, info.title),
    "session.deleted": board.deleted,
    "session.status": (session, { status }) =>
      status.type === "retry" ? board.retry(session, status) : status.type === "busy" && board.busy(session),
    "session.idle": (session) =>
      session.overflow ? board.finish(session, "error", { error: session.overflow }) : board.finish(session, "idle"),
    // After an overflow OpenCode compacts and goes on, so it is a failure only if that never happens.
    "session.error": (session, { error }) =>
      error?.name === "ContextOverflowError" ? (session.overflow = error) : board.finish(session, "error", { error }),
    "session.compacted": (session) => (session.overflow = undefined),
    "message.updated": (session, { info }) => {
      if (info.summary === true) session.summaryID = info.id
      else if (info.role === "assistant") session.agent = info.agent
    },
    "message.part.updated": partChanged,
    "todo.updated": (session, data) => board.send(session, "todos", data),
    "permission.asked": (session, data) =>
      board.ask(session, "permission", { ...data, input: session.inputs.get(data.tool?.callID) }),
    "question.asked": (session, data) => board.ask(session, "question", data),
    "permission.replied": board.answered,
    "question.replied": board.answered,
    "question.rejected": board.answered,
  }

  const hooks = {
    config(config) {
      config.mcp = { [SERVER]: { type: "local", command: SERVER_COMMAND }, ...config.mcp }
    },
    event({ event: { type, properties: data } }) {
      const info = type.startsWith("session.") ? data.info : undefined
      if (handlers[type] && data.sessionID)
        board.about(data.sessionID, (session) => handlers[type](session, data), info)
    },
    "chat.message"({ sessionID }, { message: { agent, model }, parts }) {
      const own = parts.filter((part) => !part.synthetic && !part.ignored)
      const text = own.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n")
      if (own.length)
        board.about(sessionID, (session) => board.prompt(Object.assign(session, { agent, model }), text))
    },
    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      board.about(sessionID, (session) => session.inputs.set(callID, args))
      // Its MCP calls name no session, so the server must hear of the caller first.
      if (tool.startsWith(`${SERVER}_`))
        await briefly(board.about(sessionID, (session) => board.send(session, "calling")))
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const context = await board.context(sessionID)
      // Some models refuse a second system message.
      if (context) system.push([system.pop(), context].filter(Boolean).join("\n\n"))
    },
    "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.OPENCODE_SESSION_ID = board.rootOf(sessionID)
    },
    dispose: board.close,
  }
  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, harmless(hook)]))
}

// Version 2 does not wait for a server that is starting, so its first request would lack our tools.
async function untilToolsAreListed(ctx) {
  for (let waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
    if ((await ctx.tool.list()).some(({ id }) => id.startsWith(`${SERVER}_`))) return
    const server = (await ctx.mcp.list()).data.find(({ name }) => name === SERVER)
    if (!["pending", "connected"].includes(server?.status.status)) return
    await sleep(POLL_MS)
  }
}

async function version2(ctx) {
  // Plugins cannot answer a form. The command line can, but it reaches only the shared service.
  const forms = process.argv.includes("--service") && {
    async form({ id }, { requestID, answer }) {
      const path = `/api/session/${id}/form/${requestID}/reply`
      const args = ["api", "post", path, "--data", JSON.stringify({ answer })]
      return (await run(process.execPath, args, "", { timeout: HOOK_MS })).status === 0
    },
  }
  const board = watch({
    // The service runs a copy of this plugin for each project, and every copy hears every event.
    owns: ({ cwd }) => cwd === ctx.location.directory,
    terminal: process.ppid,
    async look(sessionID) {
      const { location, parentID, title } = await ctx.session.get({ sessionID })
      return { directory: location.directory, parentID, title }
    },
    replies: {
      ...forms,
      // A permission that is not refused first would stay on screen, and lead nowhere.
      async stop({ id, running, open }) {
        if (!running) return true
        for (const [requestID, { kind, sessionID }] of [...open])
          if (kind === "permission") await ctx.permission.reply({ sessionID, requestID, decision: "reject" }).catch(ignore)
        await ctx.session.interrupt({ sessionID: id })
        return true
      },
      permission: ({ id }, reply) => ctx.permission.reply({ sessionID: id, ...reply }).then(() => true),
      message: ({ id }, { text }) => ctx.session.prompt({ sessionID: id, text }).then(() => true),
    },
  })

  // A turn can be under way before this plugin sees it: plugins reload, and sessions move.
  async function modelSpoke(session) {
    await board.busy(session)
    await board.modelSpoke(session)
  }

  const tools = new Map() // the calls in progress, by id
  const formOwners = new Map()

  function finish(session, name, data) {
    for (const [id, call] of tools) if (call.session === session) tools.delete(id)
    return board.finish(Object.assign(session, { running: true }), name, data)
  }

  function toolDone(session, id, failed) {
    tools.delete(id)
    return board.toolDone(session, id, failed)
  }

  // An MCP server's form names no session. It is taken for that of the latest call to the server,
  // or else of the latest script, which may call any server.
  function askerOf({ id, metadata }) {
    const calls = [...tools.values()]
    const prefix = `${String(metadata?.server).replace(/[^\w-]/g, "_")}_`
    const call = calls.findLast(({ name }) => name.startsWith(prefix)) ?? calls.findLast(({ name }) => name === "execute")
    if (call) formOwners.set(id, call.session)
    return call?.session
  }

  function ownerlessForm(type, data) {
    const session = data.form ? askerOf(data.form) : formOwners.get(data.id)
    formOwners.delete(data.id)
    return session && handlers[type](session, data)
  }

  const handlers = {
    "session.inbox.enqueued": (session, { item }) =>
      item.type === "user" && board.prompt(session, item.payload.text),
    "session.execution.started": board.busy,
    "session.execution.succeeded": (session) => finish(session, "idle"),
    "session.execution.failed": (session, { error }) => finish(session, "error", { error }),
    "session.execution.interrupted": (session) => finish(session, "interrupted"),
    "session.retry.scheduled": (session, { attempt, at, error }) =>
      board.retry(session, { attempt, next: at, message: error.message }),
    "session.renamed": (session, { title }) => board.rename(session, title),
    "session.deleted": board.deleted,
    "session.moved": board.forget,
    "session.reasoning.started": modelSpoke,
    "session.text.started": modelSpoke,
    "session.tool.input.started": (session, { id, name }) => {
      tools.set(id, { name, session })
      return modelSpoke(session)
    },
    "session.text.ended": (session, { text }) => (session.text = text),
    "session.tool.called": (session, { id, input }) => session.inputs.set(id, input),
    "session.tool.success": (session, { id }) => toolDone(session, id, false),
    "session.tool.failed": (session, { id }) => toolDone(session, id, true),
    "permission.asked": (session, data) =>
      board.ask(session, "permission", { ...data, input: session.inputs.get(data.source?.id) }),
    "form.created": (session, { form }) => board.ask(session, "form", form),
    "permission.replied": board.answered,
    "form.replied": board.answered,
    "form.cancelled": board.answered,
  }

  const stop = new AbortController()
  harmless(async () => {
    for await (const { type, data, location } of ctx.event.subscribe({ signal: stop.signal })) {
      if (!handlers[type]) continue
      const { sessionID } = data.form ?? data
      if (sessionID !== "global") board.about(sessionID, (session) => handlers[type](session, data))
      else if (location?.directory === ctx.location.directory) board.enqueue(() => ownerlessForm(type, data))
    }
  })()
  await harmless(() =>
    ctx.mcp.transform((servers) => {
      if (!servers.get(SERVER))
        servers.set(SERVER, { type: "local", command: SERVER_COMMAND, codemode: false })
    }),
  )()
  const addContext = harmless(async ({ sessionID, system }) => {
    const text = await board.context(sessionID)
    if (text) system.push({ type: "text", text })
  })
  let toolsListed
  const awaitTools = harmless(() => (toolsListed ??= briefly(untilToolsAreListed(ctx))))
  for (const [name, hook] of Object.entries({ context: addContext, prompt: awaitTools }))
    await harmless(() => ctx.session.hook(name, hook))()
  return () => {
    stop.abort()
    return board.close()
  }
}

export default {
  id: SERVER,
  server: async (ctx) => (existsSync(LAUNCHER) ? version1(ctx) : {}),
  // OpenCode 1 calls this too, without events.
  setup: async (ctx) => (ctx.event?.subscribe && existsSync(LAUNCHER) ? version2(ctx) : undefined),
}
