"""One planner a module. Helper modules start with an underscore."""
