"""From an Assembly to a Robot."""
