"""Users' XML, however it was saved. No entity is fetched from a file or from the network."""

import re
from pathlib import Path
from typing import TypeAlias

from lxml import etree

from ..model.errors import InputError

Element: TypeAlias = etree._Element
_DECLARATION_OR_COMMENT = re.compile(r"<\?xml\s[^>]*>|<!\[CDATA\[.*?(?:]]>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_CURLY_VALUE = re.compile('=\\s*[\u201c\u201d\u201e]([^"<>\u201c\u201d]*)[\u201c\u201d"]')
_UNDECLARED = re.compile(r"Namespace prefix ([\w.-]+)")


def parse_xml(text: str, path: Path) -> Element:
    """Comments are dropped. Like ROS's parser, it takes "--" in one, and a prefix that is not declared."""

    def blanked(match: re.Match[str]) -> str:
        kept = match[0].startswith("<![") or not match[0].endswith(("-->", "?>"))
        return match[0] if kept else "\n" * match[0].count("\n")

    text = _CURLY_VALUE.sub(r'="\1"', _DECLARATION_OR_COMMENT.sub(blanked, text)).replace("\u00a0", " ")
    for _ in range(10):
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_blank_text=True, remove_pis=True)
        try:
            root = etree.fromstring(text.encode(), parser)
        except etree.XMLSyntaxError as problem:
            line, reason = problem.lineno, problem.msg
            if not (undeclared := _UNDECLARED.match(reason)):
                break
            text = re.sub(r"<[\w:.-]+", rf'\g<0> xmlns:{undeclared[1]}="urn:{undeclared[1]}"', text, count=1)
            continue
        for entity in root.iter(etree.Entity):
            raise InputError(
                f"{path}:{entity.getparent().sourceline}: Entities are not expanded. Write their text in place."
            )
        if default := root.nsmap.get(None):  # ROS and MuJoCo ignore a namespace
            for element in root.iter(f"{{{default}}}*"):
                element.tag = etree.QName(element).localname
            etree.cleanup_namespaces(root, keep_ns_prefixes=list(filter(None, root.nsmap)))
        return root
    raise InputError(f"{path}:{line}: This is not valid XML: {reason}. Mend it, or save it again if it is cut short.")
