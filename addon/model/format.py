"""The versions of what users store. Each rises when an earlier release would misread a new file without a word."""

FORMAT = 1  # of programs and part files, in which an earlier release refuses a key that it does not know
SCENE_FORMAT = 3  # an earlier release would pass over a stored property that it does not know
