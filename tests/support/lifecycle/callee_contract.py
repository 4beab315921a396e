"""Callee's documented command line, as a stand-in. It reads the pack that setup installed.

The real program is not run by any test.
"""

import json
import re

import yaml

from tests.support.lifecycle.workspace import GOOD_RESULTS

# Another pack with Prism's IDs, as an import leaves it. The texts are made up.
OTHER_PACK = {
    f"prism/{name}.md": "---\napiVersion: callee.metalagman.dev/v1alpha1\nkind: Role\nspec:\n"
    f"  description: Their {name}.\n  provider:\n    type: codex\n---\n{{{{ .Input }}}}\n"
    for name in ("lifecycle", "story", "epic", "phases/design", "roles/architect")
}


def import_other_pack(catalog, force=True):
    for name, text in OTHER_PACK.items():
        if force or not (catalog / name).exists():
            (catalog / name).parent.mkdir(parents=True, exist_ok=True)
            (catalog / name).write_text(text)


def read_resource(text):
    _, front, body = text.split("---\n", 2)
    resource = yaml.safe_load(front)
    resource["spec"]["body"] = body
    return resource


def route_key(resource, message):
    """The Router's template: a pipeline of `regexFind`, whose result Callee trims."""
    for pattern in re.findall(r"regexFind `(.*?)`", resource["spec"]["route"]):
        found = re.search(pattern, message)
        message = found[0] if found else ""
    return message.strip()


class CalleeContract:
    def __init__(self, fp, home):
        self.catalog = home.project / ".callee"
        self.user_catalog = home.path / ".config/callee"
        self.version = "0.20.1"
        self.calls = []  # each call's arguments
        self.options = []  # and how it was started
        self.roles = []  # (ID, envelope) of each Role that ran
        self.script = {}  # step: replies to give before the good one; an exception is a failure
        fp.allow_unregistered(True)
        fp.keep_last_process(True)
        fp.register(["callee", fp.any()], callback=self._call)

    def resources(self):
        found = {}
        for root in (self.user_catalog, self.catalog):
            for path in root.rglob("*.md"):
                if (name := str(path.relative_to(root).with_suffix(""))) in found:
                    raise RuntimeError(f"duplicate agent ID {name}")
                found[name] = read_resource(path.read_text())
        return found

    def runs(self):
        return [call for call in self.calls if call[:2] == ["agent", "run"]]

    def _call(self, process):
        arguments = list(process.args[1:])
        self.calls.append(arguments)
        self.options.append(process.kwargs)
        try:
            process.stdout.write(self._answer(arguments))
        except RuntimeError as error:
            process.stderr.write(f"INF running agent id=prism/lifecycle\nError: {error}\n")
            process.returncode = 1

    def _answer(self, arguments):
        resources = self.resources()
        match arguments:
            case ["--version"]:
                return f"callee version {self.version}\n"
            case ["agent", "list", "--json"]:
                agents = [
                    {"resourceId": name, "kind": each["kind"]} for name, each in resources.items()
                ]
                return json.dumps({"agents": agents})
            case ["agent", "view", name, "--json"]:
                tree = self._tree(resources, {"ref": name})
                return json.dumps(
                    {"resourceId": name, "resource": resources[name], "resolvedTree": tree}
                )
            case ["agent", "run", name, "--message", message, *_]:
                return self._run(resources, name, message)
        raise AssertionError(f"not a documented call: {arguments}")

    def _tree(self, resources, edge):
        resource = resources[edge["ref"]]
        node = {"effectiveId": edge["ref"], "resourceId": edge["ref"], "kind": resource["kind"]}
        node |= {key: edge[key] for key in ("route", "default") if key in edge}
        edges = resource["spec"].get("children", ())
        return node | (
            {"children": [self._tree(resources, each) for each in edges]} if edges else {}
        )

    def _run(self, resources, name, message):
        prompt = message
        while resources[name]["kind"] == "Router":
            routes = {each["route"]: each["ref"] for each in resources[name]["spec"]["children"]}
            body, name = (
                resources[name]["spec"]["body"],
                routes.get(route_key(resources[name], message)),
            )
            message = body.replace("{{ .Prompt }}", prompt)
            if not name:
                raise RuntimeError("rendered a blank route")
        self.roles.append((name, message))
        step = {"implementer": "apply", "reviewer": "review"}.get(
            last := name.rpartition("/")[2], last
        )
        reply = self.script[step].pop(0) if self.script.get(step) else GOOD_RESULTS[step]
        if isinstance(reply, Exception):
            raise reply
        return (
            reply
            if isinstance(reply, str)
            else f"I will read the code.```json\n{json.dumps(reply)}\n```\n"
        )
