"""What every engine process shares: its loop, its streams and the watchdog."""
