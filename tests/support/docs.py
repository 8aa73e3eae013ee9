"""The documentation's examples and figures."""

import re

from tests import tools


def examples(page, language):
    blocks = re.findall(rf"```{language}\n(.*?)```", (tools.ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    return blocks


def most_twist_errors(starter):
    """The twist errors in a starter's row of docs/performance.md, each raised by one in its last digit for rounding."""
    page = (tools.ROOT / "docs/performance.md").read_text(encoding="utf-8")
    (row,) = re.findall(rf"^\| `{starter}` \| \d+\.\d%.*", page, re.MULTILINE)
    return [(float(percent) + 0.1) / 100 for percent in re.findall(r"(\d+\.\d)%", row)]
