"""The demo: simulated dieters use the real planner for some weeks, under a clock that runs fast."""
