"""The Universal Hive Protocol, from both ends, and Hive's game records."""
