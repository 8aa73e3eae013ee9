# SPDX-License-Identifier: MIT-0
"""The code that an exported robot runs. It needs numpy, and not Linkwright."""
