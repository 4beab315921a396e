"""One module for each subcommand, and for each of `--serve`, `--watch` and `--keys`."""
