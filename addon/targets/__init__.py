"""A folder for each target. A target only writes a finished Robot and its World in its own format.

Each has a function `render`, and CLAIMS that name the features which it can express.
"""
