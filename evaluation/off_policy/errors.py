class OffPolicyError(ValueError):
    """Bad input to an estimate. The message names the cause."""
