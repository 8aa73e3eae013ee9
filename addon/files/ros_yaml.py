"""What ROS makes of a YAML value that is not in quotes. Its parser, in rcl, has other rules than PyYAML."""

import re

_TRUE = ("y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON")
_FALSE = ("n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF")

# rcl tries C's strtol, and then strtod.
_OCTAL = re.compile(r"[-+]?0[0-7]+")
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]*|0x[0-9a-f]+)", re.IGNORECASE)
_DECIMAL = re.compile(r"[-+]?([0-9]++\.?[0-9]*+|\.[0-9]+)(e[-+]?[0-9]+)?", re.IGNORECASE)
_NOT_FINITE = re.compile(r"[-+]?\.?(inf|infinity|nan)", re.IGNORECASE)
_HEXADECIMAL_FLOAT = re.compile(r"[-+]?0x([0-9a-f]++\.?[0-9a-f]*+|\.[0-9a-f]+)(p[-+]?[0-9]{1,2})?", re.IGNORECASE)
_LONGEST_NUMBER = 100  # in characters


def unquoted_value(text: str) -> bool | int | float | str:
    if text in _TRUE:
        return True
    if text in _FALSE:
        return False
    if len(text) > _LONGEST_NUMBER:
        return text
    if _OCTAL.fullmatch(text):
        return int(text, 8)
    if _INTEGER.fullmatch(text):
        return int(text, 0)
    if _DECIMAL.fullmatch(text):
        return float(text)
    if _NOT_FINITE.fullmatch(text):
        return float(text.replace(".", ""))
    if _HEXADECIMAL_FLOAT.fullmatch(text):
        return float.fromhex(text)
    return text
