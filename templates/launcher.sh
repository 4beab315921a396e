#!/bin/sh
# Written by `agent-board setup`, which replaces any edit. Hooks and the MCP server start here.
python=@PYTHON@
libraries=@LIBRARIES@
package=@PACKAGE@
data=@DATA@
config=@CONFIG@
progress=@PROGRESS@
log=@LOG@

# Hooks skip `site` for speed, so the package is named here: that suits every kind of install.
prelude="import sys;sys.path+=$libraries
sys.modules['agent_board']=top=type(sys)('agent_board');top.__path__=$package"

if [ "$1" = --mcp ]; then
    exec "$python" -I -X utf8 -c "$prelude
from agent_board.cli.mcp_server import launch;launch()" "$data" "$config" "$progress" "$@"
fi

{
    "$python" -I -S -X utf8 -c "$prelude
from agent_board.hooks.entry import launch;launch()" "$data" "$config" "$progress" "$PPID" "$@"
    code=$?
    case $code in
    0 | 129 | 130 | 137 | 143) ;; # Done, or ended by the agent with a signal.
    42) exit 2 ;; # Waking the agent on purpose. Any other exit 2 would deny its tool call.
    *)
        umask 077
        printf '%s\n' "${3:-codex}: the hook could not run: $python exited with status $code" >"$log"
        ;;
    esac
} 2>/dev/null
exit 0
