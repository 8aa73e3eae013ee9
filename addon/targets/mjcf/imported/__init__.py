"""Put what passed through from imported MJCF files back, around what Linkwright has written."""
