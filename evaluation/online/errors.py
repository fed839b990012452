class OnlineError(ValueError):
    """Bad input to a report or an estimate. The message names the cause."""
