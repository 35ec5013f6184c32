"""Kore 2022: the rules, the board generator and the compiled bots."""
