"""Which model versions rate alike."""

from collections.abc import Mapping

from topicstars_services.store.registry import Version, effort_of


def yardsticks(versions: Mapping[str, Version]) -> dict[str, str]:
    """Versions rate alike if they share their training, effort and merges, whatever the names."""

    def yardstick(version: Version) -> str:
        merges = {t["id"]: t["merged_into"] for t in version["topics"] if t["merged_into"]}
        effort = effort_of(version)
        while version["origin"] == "edited" and version["parent"] in versions:
            version = versions[version["parent"] or ""]
        return f"{version['_id']} {effort} {merges}"

    return {name: yardstick(version) for name, version in versions.items()}
