"""What a referee command is told, and what it prints."""
