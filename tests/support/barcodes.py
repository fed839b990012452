"""Made-up photos of barcodes, and a stand-in for Open Food Facts on the loopback interface."""

import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import numpy as np
import pytest
import zxingcpp
from PIL import Image, ImageFilter

from mealplanner.foods.sources.loading import load_download
from mealplanner.tabular import Source
from support.fooddata import BRANDED_FILES, zipped

SPREAD_BARCODE = "5012345678900"
SPREAD = {
    "product_name": "Hazelnut spread",
    "brands": "Nutkin, Nutkin Foods",
    "serving_quantity": "15",
    "allergens_tags": ["en:nuts", "fr:noix"],
    "traces_tags": ["en:milk"],
    "nutriments": {
        "energy-kcal_100g": 540,
        "energy_100g": 2255,
        "fat_100g": 31,
        "carbohydrates_100g": "57.5",
        "fiber_100g": 3,
        "salt_100g": 0.1,
        "calcium_100g": 0.108,
        "vitamin-b12_100g": 3e-7,
    },
}


def load_products(files=BRANDED_FILES):
    return load_download(Source.of_bytes("download.zip", zipped(files)), lambda *progress: None)


def photo_of(*codes, kind="EAN13", degrees=0, blur=1.0):
    """Grey bars on a brown pack, as a JPEG."""
    pack = Image.new("RGB", (1000, 900), "#a9825a")
    for place, code in enumerate(codes):
        barcode = zxingcpp.create_barcode(code, getattr(zxingcpp.BarcodeFormat, kind))
        bars = Image.fromarray(np.array(zxingcpp.write_barcode_to_image(barcode, scale=4)))
        pack.paste(bars.point(lambda level: 50 + level * 0.6), (280, 200 + 330 * place))
    content = io.BytesIO()
    pack.rotate(degrees, Image.Resampling.BILINEAR).filter(ImageFilter.GaussianBlur(blur)).save(
        content, "JPEG"
    )
    content.name = "photo.jpg"
    content.seek(0)
    return content


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["User-Agent"]))
        self.server.awake.wait()
        status, body = 404, {"status": "failure", "result": {"id": "product_not_found"}}
        if product := self.server.products.get(urlsplit(self.path).path.removeprefix("/api/v3.4/product/")):
            status, body = 200, {"status": "success", "result": {"id": "product_found"}, "product": product}
        status, content = self.server.fault or (status, json.dumps(body).encode())
        self.send_response(status)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


@pytest.fixture
def food_facts(settings, db, monkeypatch):
    """Turned on, with one product. A `fault` is the status and body of every answer."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.products, server.asked, server.fault = {SPREAD_BARCODE: SPREAD}, [], None
        server.awake = threading.Event()
        server.awake.set()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        settings.OPEN_FOOD_FACTS_URL = f"http://127.0.0.1:{server.server_port}"
        settings.OPEN_FOOD_FACTS_CONTACT = "admin@example.org"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.awake.set()
        server.shutdown()
