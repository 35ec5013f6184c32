"""The line protocol, the record and the table of the games that give only their rules."""
