"""The YAML parser, in C.

ruamel.yaml's build of it has no wheel for Python 3.15 or for Windows on ARM. PyYAML's build is used there,
since the parser that ruamel.yaml has in Python reads some files differently.
"""

try:
    from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
    from ruamel.yaml.error import MarkedYAMLError
except ImportError:
    from yaml import MarkedYAMLError  # type: ignore[assignment]
    from yaml.cyaml import CParser  # type: ignore[attr-defined]

__all__ = ["CParser", "MarkedYAMLError"]
