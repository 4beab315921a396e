"""An MCP server, run as a program, whose one tool puts a form to the person."""

import json
import sys

SCHEMA = {"type": "object", "properties": {"region": {"type": "string", "enum": ["eu", "us"]}}}
RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "deploy", "version": "1"},
    },
    "tools/list": {"tools": [{"name": "ship", "inputSchema": {"type": "object"}}]},
}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def serve():
    call = None
    for message in map(json.loads, sys.stdin):
        method = message.get("method")
        if method == "tools/call":
            call, form = message["id"], {"message": "Which region?", "requestedSchema": SCHEMA}
            send(id="form", method="elicitation/create", params=form)
        elif not method:
            send(id=call, result={"content": [{"type": "text", "text": "Shipped."}]})
        elif method in RESULTS:
            send(id=message["id"], result=RESULTS[method])
        elif "id" in message:
            send(id=message["id"], error={"code": -32601, "message": "Method not found"})


if __name__ == "__main__":
    serve()
