"""Events and mathematics. Nothing here does I/O or reads a clock."""
