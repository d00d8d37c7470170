"""Posts one signed message to the operator's webhook."""

import hmac
import time
from http import HTTPStatus

import aiohttp

from topicstars_services.alerting.settings import AlerterSettings


class Undelivered(Exception):
    """Its message never has the address, which is a secret. `wait` is what the server asked for."""

    def __init__(self, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


async def post(settings: AlerterSettings, delivery_id: str, body: bytes) -> None:
    """Try once, within the timeout. Raises Undelivered unless the answer is a success."""
    assert settings.webhook_url
    stamp = str(int(time.time()))
    headers = {
        "Content-Type": "application/json",
        "X-Topicstars-Delivery": delivery_id,
        "X-Topicstars-Timestamp": stamp,
    }
    if settings.webhook_secret:
        key = settings.webhook_secret.get_secret_value().encode()
        signature = hmac.digest(key, f"{stamp}.".encode() + body, "sha256")
        headers["X-Topicstars-Signature"] = f"sha256={signature.hex()}"
    url = str(settings.webhook_url.get_secret_value())
    timeout = aiohttp.ClientTimeout(total=settings.webhook_timeout_seconds)
    try:
        async with aiohttp.request(
            "POST", url, data=body, headers=headers, timeout=timeout, allow_redirects=False
        ) as response:
            status, wait = response.status, response.headers.get("Retry-After", "")
    except TimeoutError:
        raise Undelivered("no answer in time") from None
    except aiohttp.ClientError as error:
        raise Undelivered(type(error).__name__) from None
    if not HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES:
        raise Undelivered(f"HTTP {status}", float(wait) if wait.isdecimal() else 0)
