"""NERO agents, their teams, and the environment that they live in."""
