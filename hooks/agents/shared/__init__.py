"""The contract that each agent's folder meets, and what several of them share."""
