"""What planners build from: the launcher, hooks, servers and skills."""
