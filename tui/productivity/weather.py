"""Open-Meteo forecasts, with a cached fallback for when the service is unavailable."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, NamedTuple

from tui.config import locations
from tui.config.settings import Config
from tui.filesystem.names import normalize_for_search
from tui.messages import TidyError, get_language, t

_TIMEOUT_SECONDS = 4
_MAX_CACHED_CITIES = 20
_DAILY_VARIABLES = (
    "weather_code,temperature_2m_min,temperature_2m_max,precipitation_probability_max,"
    "wind_speed_10m_max"
)
# WMO weather codes.
_CONDITIONS_BY_WMO_CODE = {
    **{0: "clear", 1: "mostly_clear", 2: "partly_cloudy", 3: "overcast", 45: "fog", 48: "fog"},
    **dict.fromkeys((51, 53, 55), "drizzle"),
    **dict.fromkeys((56, 57, 66, 67), "freezing_rain"),
    **{61: "light_rain", 63: "rain", 65: "heavy_rain", 80: "showers", 81: "showers"},
    **{82: "heavy_rain", 95: "thunder", 96: "hail", 99: "hail"},
    **dict.fromkeys((71, 73, 75, 77, 85, 86), "snow"),
}


class Forecast(NamedTuple):
    location_name: str
    fetched_at: float
    response: dict[str, Any]  # the unmodified Open-Meteo JSON


def build_weather_report(
    city: str, days_ahead: int, config: Config, log_request: Callable[[str], None]
) -> str:
    """Return the forecast text for `city`. Call `log_request` with each URL before fetching it."""
    try:
        if config.offline:
            raise TidyError("desk.weather_offline")
        forecast = _fetch_forecast(city, config, partial(_fetch_json, log_request))
        report = _format_forecast(forecast, days_ahead)
    except KeyError, IndexError, TypeError, ValueError, AttributeError:
        raise TidyError("desk.weather_odd") from None
    except TidyError as error:
        cached_forecast = _load_cache().get(normalize_for_search(city))
        if not cached_forecast or error.key == "desk.no_city":
            raise
        timestamp = f"{datetime.fromtimestamp(cached_forecast.fetched_at):%Y-%m-%d %H:%M}"
        cached_report = _format_forecast(cached_forecast, days_ahead, is_cached=True)
        return f"{error} {t('desk.last_forecast', when=timestamp)}\n{cached_report}"
    _cache_forecast(city, forecast)
    return report


def _fetch_forecast(
    city: str, config: Config, fetch_json: Callable[[str, dict[str, Any]], Any]
) -> Forecast:
    urls, is_chinese = config.weather, any("一" <= character <= "鿿" for character in city)
    query = {"name": city, "count": 10, "language": "zh" if is_chinese else get_language()}
    candidates = fetch_json(urls.geocoding_url, query).get("results") or []
    # Many Chinese cities are indexed only with the suffix 市; the bare name matches villages.
    if is_chinese and not any(location.get("population", 0) > 100_000 for location in candidates):
        alternate_name = city.removesuffix("市") if city.endswith("市") else f"{city}市"
        candidates += (
            fetch_json(urls.geocoding_url, query | {"name": alternate_name}).get("results") or []
        )
    if not candidates:
        raise TidyError("desk.no_city", city=city)
    location = max(candidates, key=lambda location: location.get("population", 0))
    location_query = {
        "latitude": location["latitude"],
        "longitude": location["longitude"],
        "timezone": "auto",
    }
    forecast_query = {
        "current": "temperature_2m,weather_code",
        "daily": _DAILY_VARIABLES,
        "forecast_days": 3,
    }
    name_parts = filter(None, (location.get(key) for key in ("name", "admin1", "country")))
    location_name = t("plan.comma").join(dict.fromkeys(name_parts))
    return Forecast(
        location_name, time.time(), fetch_json(urls.forecast_url, location_query | forecast_query)
    )


def _fetch_json(log_request: Callable[[str], None], url: str, query: dict[str, Any]) -> Any:
    import httpx

    from tui.config.network import build_httpx_client_options

    try:
        with httpx.Client(timeout=_TIMEOUT_SECONDS, **build_httpx_client_options(url)) as client:
            request_url = httpx.URL(url).copy_merge_params(query)
            log_request(str(request_url))
            return client.get(request_url).raise_for_status().json()
    except httpx.HTTPStatusError as error:
        raise TidyError("desk.weather_refused", status=str(error.response.status_code)) from None
    except httpx.HTTPError, httpx.InvalidURL:
        raise TidyError("desk.weather_unreachable") from None


def _format_forecast(forecast: Forecast, days_ahead: int, *, is_cached: bool = False) -> str:
    daily = forecast.response["daily"]
    day_index = days_ahead
    if is_cached:
        local_time = datetime.now(UTC) + timedelta(
            seconds=forecast.response.get("utc_offset_seconds", 0)
        )
        day = str(local_time.date() + timedelta(days=days_ahead))
        day_index = daily["time"].index(day) if day in daily["time"] else -1
    weather_code, min_temperature, max_temperature, rain_probability, wind_speed = (
        daily[key][day_index] for key in _DAILY_VARIABLES.split(",")
    )
    condition = _CONDITIONS_BY_WMO_CODE.get(weather_code, "unknown")
    parts = [
        t(f"desk.sky_{condition}"),
        t("desk.range", low=round(min_temperature), high=round(max_temperature)),
    ]
    if rain_probability is not None:
        parts.append(t("desk.rain_chance", n=round(rain_probability)))
    if not is_cached and not days_ahead:
        parts.append(t("desk.now", n=round(forecast.response["current"]["temperature_2m"])))
    advice_triggers = {
        "storm": condition in ("thunder", "hail"),
        "slippery": condition in ("snow", "freezing_rain"),
        "umbrella": condition != "snow" and (weather_code > 50 or (rain_probability or 0) >= 50),
        "fog": condition == "fog",
        "hot": max_temperature >= 32,
        "cold": min_temperature <= 5,
        "layers": min_temperature > 5 and max_temperature - min_temperature >= 12,
        "wind": (wind_speed or 0) >= 40,
    }
    advice_texts = [
        t(f"desk.advice_{name}") for name, is_triggered in advice_triggers.items() if is_triggered
    ]
    conditions = t("plan.comma").join(parts)
    headline = t(
        "desk.forecast",
        place=forecast.location_name,
        day=daily["time"][day_index],
        conditions=conditions,
    )
    return "\n".join(
        [headline, " ".join(advice_texts) or t("desk.advice_fine"), t("desk.weather_credit")]
    )


def _load_cache() -> dict[str, Forecast]:
    try:
        rows_by_city = json.loads(
            (locations.get_cache_directory() / locations.FORECAST_CACHE_FILE).read_bytes()
        )
        return {city: Forecast(*row) for city, row in rows_by_city.items()}
    except OSError, ValueError, TypeError, AttributeError:
        return {}


def _cache_forecast(city: str, forecast: Forecast) -> None:
    forecasts = _load_cache() | {normalize_for_search(city): forecast}
    newest_items = sorted(forecasts.items(), key=lambda item: item[1].fetched_at)[
        -_MAX_CACHED_CITIES:
    ]
    with suppress(OSError):
        cache_path = (
            locations.make_private_directory(locations.get_cache_directory())
            / locations.FORECAST_CACHE_FILE
        )
        cache_path.touch(mode=0o600)
        cache_path.write_text(json.dumps(dict(newest_items)))
