"""Online evaluation without Django: CTR, iCTR and their statistics. See docs/experiment-statistics.md."""
