"""What a browser stores so that the list, the week and the planned dishes open without a connection."""
