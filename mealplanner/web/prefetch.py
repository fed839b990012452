from django.http import HttpRequest


def is_prefetch(request: HttpRequest) -> bool:
    """A page that is fetched ahead, to be there without a connection, has not been looked at."""
    return request.headers.get("Purpose") == "prefetch"
