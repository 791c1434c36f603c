"""Sizes, in pixels, and colours. Discord shows a chart at a third of its size, so everything is large."""

WIDTH = 1200
MARGIN = 44

TITLE_SIZE = 54
LABEL_SIZE = 39
SMALL_SIZE = 33

# The picture brings its own background, so it is the same on Discord's light and dark themes.
BACKGROUND = "#141824"
MUTED = "#a0a9bf"
INK = "#f4f6fb"

# Blue against orange is the pair that survives every common colour blindness.
BLUE = "#5cb8ff"
ORANGE = "#ffa53d"
DECAY = "#ff8a66"

# By rank. Neighbours differ in lightness or along blue–yellow, and no line is known by colour alone.
RANK_COLOURS = (
    "#ffd23f", "#5cb8ff", "#ff7f50", "#e9edf5", "#a585ff",
    "#4fdca4", "#f2649b", "#9be7f5", "#c9a46a", "#8494c0",
)  # fmt: skip
