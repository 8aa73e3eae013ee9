"""The data that flows from a design to its files, and the tables that declare what a design can state."""
