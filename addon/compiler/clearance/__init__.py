"""What is in the way of what: parts that run into each other, and parts that block a sensor."""
