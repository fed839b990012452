"""People: sign-up, roles, API tokens, and the download and deletion of their data."""
