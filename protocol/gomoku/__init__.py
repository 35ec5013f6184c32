"""The Gomocup protocol with Yixin-Board's extensions, and Gomoku's records."""
