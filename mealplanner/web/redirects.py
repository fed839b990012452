from django.utils.http import url_has_allowed_host_and_scheme


def local_path(url: str) -> str:
    """The same, if it is a page of this site; otherwise empty."""
    is_local = url.startswith("/") and url.isprintable() and url_has_allowed_host_and_scheme(url, None)
    return url if is_local else ""
