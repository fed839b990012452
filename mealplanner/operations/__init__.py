"""Running the site: serving, health, metrics, status, backup and restore."""
