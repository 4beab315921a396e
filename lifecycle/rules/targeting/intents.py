"""How a model may read a request. The MCP server lists these without loading the rules."""

from typing import Literal

Intent = Literal["batch", "resume", "epic", "story"]
