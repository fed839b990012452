"""Online evaluation without Django: CTR, iCTR and the statistics of A/B tests. See docs/experiments.md."""
