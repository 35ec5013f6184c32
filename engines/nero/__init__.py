"""NERO: the world under both rule sets, networks, rtNEAT and Q-learning."""
