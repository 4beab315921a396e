"""The command line between machines: serving this board, and commands for another one."""
