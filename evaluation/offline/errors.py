class EvaluationError(ValueError):
    """The data or the settings do not allow an evaluation. The message is written for the researcher."""


class CannotRun(EvaluationError):
    """One algorithm cannot run on this data or under this protocol; the others can."""
