"""The data that flows from a design to its files: Part, Assembly, Robot and Finding."""
