"""Any game that has a referee command."""
