import sys

from agent_board.cli.main import launch

sys.exit(launch())
