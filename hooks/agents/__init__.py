"""One folder for each agent. `shared/contract.py` says which parts it may have."""
