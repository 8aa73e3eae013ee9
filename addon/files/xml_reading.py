"""Parse users' XML as leniently as ROS does. No entity is fetched from a file or from the network."""

import re
from pathlib import Path
from typing import TypeAlias

from lxml import etree

from ..model.errors import InputError

Element: TypeAlias = etree._Element

# CDATA is matched too, so that what looks like a comment inside it is left alone.
_DECLARATION_CDATA_OR_COMMENT = re.compile(r"<\?xml\s[^>]*>|<!\[CDATA\[.*?(?:]]>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_VALUE_IN_CURLY_QUOTES = re.compile('=\\s*[\u201c\u201d\u201e]([^"<>\u201c\u201d]*)[\u201c\u201d"]')
_START_OF_TAG = re.compile(r"<[\w:.-]+")
_UNDECLARED_PREFIX_ERROR = re.compile(r"Namespace prefix ([\w.-]+)")
_MAX_PARSE_ATTEMPTS = 10  # each declares one more namespace prefix


def parse_xml(text: str, path: Path) -> Element:
    """The root element, without comments. `path` is only for messages.

    Like ROS's parser, it accepts "--" in a comment, and a namespace prefix that is not declared.
    """
    text = _DECLARATION_CDATA_OR_COMMENT.sub(_blank_out, text)
    text = _VALUE_IN_CURLY_QUOTES.sub(r'="\1"', text)
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    root = _parse_declaring_prefixes(text, path)
    _refuse_entities(root, path)
    _remove_default_namespace(root)
    return root


def _blank_out(match: re.Match[str]) -> str:
    """Replace a declaration or a comment by its line ends, so that line numbers stay right."""
    markup = match[0]
    is_cdata = markup.startswith("<![")
    is_closed = markup.endswith(("-->", "?>"))
    if is_cdata or not is_closed:  # the parser reports one that is not closed
        return markup
    return "\n" * markup.count("\n")


def _parse_declaring_prefixes(text: str, path: Path) -> Element:
    """Parse the text. Whenever the parser meets an unknown prefix, declare that on the root and try again."""
    for _ in range(_MAX_PARSE_ATTEMPTS):
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_blank_text=True, remove_pis=True)
        try:
            return etree.fromstring(text.encode(), parser)
        except etree.XMLSyntaxError as problem:
            line = problem.lineno
            reason = problem.msg
        undeclared = _UNDECLARED_PREFIX_ERROR.match(reason)
        if not undeclared:
            break
        prefix = undeclared[1]
        text = _START_OF_TAG.sub(rf'\g<0> xmlns:{prefix}="urn:{prefix}"', text, count=1)
    raise InputError(f"{path}:{line}: This is not valid XML: {reason}. Mend it, or save it again if it is cut short.")


def _refuse_entities(root: Element, path: Path) -> None:
    entity = next(root.iter(etree.Entity), None)
    if entity is not None:
        line = entity.getparent().sourceline
        raise InputError(f"{path}:{line}: Entities are not expanded. Write their text in place.")


def _remove_default_namespace(root: Element) -> None:
    """ROS and MuJoCo ignore an xmlns="..." on the root."""
    namespace = root.nsmap.get(None)
    if not namespace:
        return
    for element in root.iter("{" + namespace + "}*"):
        element.tag = etree.QName(element).localname
    prefixes = [prefix for prefix in root.nsmap if prefix]
    etree.cleanup_namespaces(root, keep_ns_prefixes=prefixes)
