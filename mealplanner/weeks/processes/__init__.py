"""Where and when the solver runs: in turn, and outside the web process."""
