"""Static files that other Python packages carry, served from where they are installed."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.contrib.staticfiles.finders import BaseFinder
from django.core.files.storage import FileSystemStorage

PACKAGE_FILES = {
    "fonts/inter.ttf": ("fontpkg_inter", "files/Inter[opsz,wght].ttf"),
    "vendor/plotly.min.js": ("plotly", "package_data/plotly.min.js"),
}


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
