"""The documentation's examples."""

import re

from tests import tools


def examples(page, language):
    blocks = re.findall(rf"```{language}\n(.*?)```", (tools.ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    return blocks
