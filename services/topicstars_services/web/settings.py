"""Where the web service listens, and the token that guards it."""

from ipaddress import ip_address
from typing import Final, Self

from pydantic import Field, SecretStr, model_validator

from topicstars_services.settings import Settings

_MIN_TOKEN_CHARACTERS: Final = 16


class WebSettings(Settings):
    web_host: str = Field(
        "127.0.0.1", description="Where the dashboard listens. Any but loopback needs a token."
    )
    web_port: int = Field(8000, ge=1, le=65_535, description="The dashboard's port.")
    web_token: SecretStr | None = Field(
        None,
        min_length=_MIN_TOKEN_CHARACTERS,
        description="Guards reading and writing: a bearer token, or the password in a browser.",
    )

    @model_validator(mode="after")
    def _is_guarded(self) -> Self:
        if not self.web_token and not is_loopback(self.web_host):
            raise ValueError(
                f"to listen on {self.web_host}, set TOPICSTARS_WEB_TOKEN to a secret of "
                f"{_MIN_TOKEN_CHARACTERS} or more characters"
            )
        return self

    @property
    def url(self) -> str:
        host = f"[{self.web_host}]" if ":" in self.web_host else self.web_host
        return f"http://{host}:{self.web_port}"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
