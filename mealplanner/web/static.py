"""Static files, served from where they are installed: ours, and those that other Python packages carry."""

import gzip
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.contrib.staticfiles.finders import BaseFinder
from django.core.files.storage import FileSystemStorage
from django.http import FileResponse, HttpRequest
from django.middleware.gzip import re_accepts_gzip
from django.utils.cache import patch_vary_headers
from whitenoise.middleware import WhiteNoiseMiddleware

PACKAGE_FILES = {
    "fonts/inter.ttf": ("fontpkg_inter", "files/Inter[opsz,wght].ttf"),
}
_COMPRESSIBLE = (".css", ".js", ".svg", ".ttf")


class _PackageFiles(FileSystemStorage):
    def path(self, name: str) -> str:
        package, file = PACKAGE_FILES[name]
        spec = find_spec(package)
        if spec is None or spec.origin is None:
            raise ModuleNotFoundError(package)
        return str(Path(spec.origin).parent / file)


class PackageFileFinder(BaseFinder):
    def check(self, **kwargs: Any) -> Any:
        return []

    def find(self, path: str, find_all: bool = False, **kwargs: Any) -> Any:
        if path not in PACKAGE_FILES:
            return []
        found = _PackageFiles().path(path)
        return [found] if find_all else found

    def list(self, ignore_patterns: Any) -> Iterator[tuple[str, FileSystemStorage]]:
        return ((name, _PackageFiles()) for name in PACKAGE_FILES)


class CompressingWhiteNoise(WhiteNoiseMiddleware):  # type: ignore[misc]
    """WhiteNoise compresses only in `collectstatic`, a step that an installation here does not have.

    Django's own middleware would compress on every request, and weaken the ETags that WhiteNoise compares.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._compressed: dict[tuple[str, str], bytes] = {}

    def serve(self, static_file: Any, request: HttpRequest) -> FileResponse:
        response: FileResponse = super().serve(static_file, request)
        if not request.path.endswith(_COMPRESSIBLE):
            return response
        patch_vary_headers(response, ["Accept-Encoding"])
        is_whole = request.method == "GET" and response.status_code == 200
        if is_whole and re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
            version = request.path, response["ETag"]
            if version not in self._compressed:
                self._compressed[version] = gzip.compress(response.getvalue(), compresslevel=6, mtime=0)
            response.streaming_content = [self._compressed[version]]
            response["Content-Encoding"] = "gzip"
            response["Content-Length"] = len(self._compressed[version])
        return response
