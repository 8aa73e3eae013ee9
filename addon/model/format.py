"""The versions of what users store. Each rises when an earlier release would misread a new file without a word."""

# Of programs and part files. An earlier release refuses a key that it does not know, but not a new meaning of an old
# one: it takes a strut for a joint that closes a loop. No file has format 2, so that the two numbers agree again.
FORMAT = 3
SCENE_FORMAT = 3  # an earlier release would pass over a stored property that it does not know
