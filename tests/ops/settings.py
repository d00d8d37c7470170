from importlib import import_module
from importlib.resources import files

from topicstars_services.settings import ENV_PREFIX, Settings


def known_variables():
    """Every variable that a settings class reads, with its field."""
    for package in files("topicstars_services").glob("*/settings.py"):
        import_module(f"topicstars_services.{package.parent.name}.settings")
    return {
        ENV_PREFIX + name.upper(): field
        for group in Settings.__subclasses__()
        for name, field in group.model_fields.items()
    }
