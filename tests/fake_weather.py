"""A loopback fake of Open-Meteo's geocoding and forecast endpoints."""

import json
import threading
from contextlib import contextmanager
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit


class _WeatherRequestHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.queries.append(query)
        body = self.server.geocode(query) if url.path == "/search" else self.server.forecast
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def run_weather_server():
    """Yield a server that resolves every city name until a test replaces `server.geocode`.

    `server.config` is the TOML that points the application at it.
    """
    server = HTTPServer(("127.0.0.1", 0), _WeatherRequestHandler)
    server.queries, server.status = [], 200
    server.geocode = lambda query: {
        "results": [
            {"name": query["name"], "latitude": 23.1, "longitude": 113.3, "population": 10**7}
        ]
    }
    server.forecast = {
        "current": {"temperature_2m": 21.4, "weather_code": 61},
        "daily": {
            "time": [str(date.today() + timedelta(days=day_offset)) for day_offset in range(3)],
            "weather_code": [61, 0, 73],
            "temperature_2m_min": [17.6, 24.0, -6.2],
            "temperature_2m_max": [24.2, 35.1, -1.0],
            "precipitation_probability_max": [80, 0, None],
            "wind_speed_10m_max": [12.0, 8.0, 55.0],
        },
    }
    base_url = f"http://127.0.0.1:{server.server_port}"
    server.config = (
        f'[weather]\ngeocoding_url = "{base_url}/search"\nforecast_url = "{base_url}/forecast"\n'
    )
    threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
