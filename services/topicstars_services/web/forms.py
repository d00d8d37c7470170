"""The bases of query parameters, which pages and the API share."""

from typing import Any, Final

from pydantic import BaseModel, Field, model_validator

MOST_PER_PAGE: Final = 500


class Form(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """A browser sends the fields that were left empty too."""
        return {name: value for name, value in fields.items() if value != ""}


class Paged(Form):
    page: int = Field(1, ge=1, le=10**9, description="Counted from 1.")
    per_page: int = Field(25, ge=1, le=MOST_PER_PAGE)

    @property
    def start(self) -> int:
        return (self.page - 1) * self.per_page

    @property
    def stop(self) -> int:
        return self.page * self.per_page
