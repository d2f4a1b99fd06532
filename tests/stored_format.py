"""Describes the storage format: every column, and the schema of each JSON column.

`python -m tests.stored_format` records the description of a version that is not yet released.
"""

import json
import os
import sys
from pathlib import Path

import django
from msgspec import inspect

from campaigns.upgrades import VERSION

FORMATS = Path(__file__).parent / "formats"
NEWEST_RELEASED = 2
LIMITS = ("ge", "le", "min_length", "max_length")


def _describe_type(type_info):
    """Describe `type_info` without class names or defaults, which are not part of the format."""
    if isinstance(type_info, inspect.Metadata):
        return _describe_type(type_info.type)
    if isinstance(type_info, inspect.StructType | inspect.DataclassType):
        return {field.encode_name: _describe_type(field.type) for field in type_info.fields}
    if isinstance(type_info, inspect.UnionType):
        descriptions = [_describe_type(member) for member in type_info.types]
        all_scalar = all(isinstance(description, str) for description in descriptions)
        return " or ".join(descriptions) if all_scalar else {"one of": descriptions}
    if isinstance(type_info, inspect.CollectionType):
        return {"list of": _describe_type(type_info.item_type)}
    if isinstance(type_info, inspect.TupleType):
        return [_describe_type(member) for member in type_info.item_types]
    if isinstance(type_info, inspect.DictType):
        return {"by name": _describe_type(type_info.value_type)}
    if isinstance(type_info, inspect.LiteralType):
        return " | ".join(sorted(map(repr, type_info.values)))
    limits = {name: getattr(type_info, name, None) for name in LIMITS}
    constraints = [f"{name}={limit}" for name, limit in limits.items() if limit is not None]
    return " ".join([type(type_info).__name__.removesuffix("Type").lower(), *constraints])


def describe_format():
    from campaigns.campaign_file import schema
    from campaigns.procedures.registry import PROCEDURE_KINDS

    def describe_annotation(annotation):
        return _describe_type(inspect.type_info(annotation))

    return {
        "columns": {
            model.__name__: describe_annotation(row) for model, row in schema.ROW_TYPES.items()
        },
        "facts": {
            name: describe_annotation(kind.facts_type) for name, kind in PROCEDURE_KINDS.items()
        },
        "changes": {
            name: sorted(set(schema.COLUMNS[model]) - {"id", *model.unjournaled_fields})
            for name, model in schema.JOURNALED_MODELS.items()
        },
    }


def get_record_path(version):
    return FORMATS / f"format-{version}.json"


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    if VERSION <= NEWEST_RELEASED:
        sys.exit(f"Version {VERSION} is released. Raise VERSION, and write an upgrade to it.")
    text = json.dumps(describe_format(), indent=1, sort_keys=True) + "\n"
    get_record_path(VERSION).write_text(text, encoding="utf-8")
