"""One file with everything, which restores into SQLite or PostgreSQL. docs/operations.md has the format."""
