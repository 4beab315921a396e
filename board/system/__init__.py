"""Files, locks, processes and programs: the only code that knows the platform."""
