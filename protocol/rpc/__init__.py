"""msgpack-RPC: all games behind one set of methods."""
