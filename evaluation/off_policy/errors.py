from evaluation.online.errors import OnlineError


class OffPolicyError(OnlineError):
    """An estimate that cannot be made on the site's logs. The message names the cause."""
