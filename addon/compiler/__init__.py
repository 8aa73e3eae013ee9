"""From an Assembly to a Robot and its World. `design.py` lists the steps, and `finishing.py` the last ones."""
