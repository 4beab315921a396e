"""The agents' side: what their hooks run, and all that is known about each of them."""
