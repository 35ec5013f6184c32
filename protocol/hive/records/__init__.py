"""Hive's game records: PGN, boardspace.net SGF and GameStrings."""
