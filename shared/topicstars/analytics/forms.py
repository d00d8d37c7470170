"""The bases of query parameters, which pages, the API and the report share."""

from typing import Any, ClassVar, Final

from pydantic import BaseModel, ConfigDict, Field, model_validator

MOST_PER_PAGE: Final = 500


class Form(BaseModel):
    """An unknown parameter is an error, since ignoring it would answer another question."""

    model_config = ConfigDict(extra="forbid")
    # The fields that an address spells as several parameters, such as `metadata.source=app`.
    dotted: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_an_address(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A browser sends the fields that were left empty too."""
        fields: dict[str, Any] = {}
        parts: dict[str, dict[str, Any]] = {}
        for name, value in given.items():
            field, _, part = name.partition(".")
            is_known = field in cls.model_fields
            if is_known and value in ("", [""]):
                continue
            if part and field in cls.dotted:
                parts.setdefault(field, {})[part] = value
            else:
                fields[name] = value
        return fields | parts

    def parameters(self, of: "type[Form] | None" = None) -> dict[str, Any]:
        """Spell the fields that are set as an address does: all, or those `of` one base."""
        names = set((of or type(self)).model_fields)
        spelt: dict[str, Any] = {}
        for name, value in self.model_dump(include=names, exclude_defaults=True).items():
            if name in self.dotted:
                spelt |= {f"{name}.{part}": each for part, each in value.items()}
            else:
                spelt[name] = value
        return spelt


class Paged(Form):
    page: int = Field(1, ge=1, le=10**9, description="Counted from 1.")
    per_page: int = Field(25, ge=1, le=MOST_PER_PAGE)

    @property
    def start(self) -> int:
        return (self.page - 1) * self.per_page

    @property
    def stop(self) -> int:
        return self.page * self.per_page
