import jsonschema
import orjson

from tools.schemas import FOLDER


def validator(topic):
    schema = orjson.loads((FOLDER / f"{topic}.schema.json").read_bytes())
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)
