"""A picture to draw on, in pixels from the top left.

It talks straight to matplotlib's renderer, as building a `Figure` and `Axes` takes longer than drawing.
"""

import io
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_hex, to_rgb, to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from bot.charts import theme
from bot.charts.lettering import Lettering, letter

Floats = NDArray[np.float64]
Align = Literal["left", "centre", "right"]

# Half the height of a capital, as a share of the type size.
HALF_CAP = 0.357


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)


class Label(NamedTuple):
    lettering: Lettering
    box: Box
    colour: str


def label(lettering: Lettering, x: float, y: float, colour: str, align: Align = "left") -> Label:
    """Places text with the middle of its capitals at `y`."""
    left = round(x - lettering.width * {"left": 0, "centre": 0.5, "right": 1}[align])
    top = round(y + HALF_CAP * lettering.size - lettering.ascent)
    return Label(lettering, Box(left, top, left + lettering.width, top + len(lettering.ink)), colour)


def tint(colour: str, strength: float) -> str:
    """The colour faded towards the background."""
    return to_hex(tuple(np.add(np.multiply(to_rgb(colour), strength), _PAPER * (1 - strength))))


def polyline(xs: ArrayLike, ys: ArrayLike) -> Path:
    return Path(np.column_stack([xs, ys]))


_PAPER = np.array(to_rgb(theme.BACKGROUND))


@cache
def _palette() -> Image.Image:
    """Each colour of the theme at many strengths. A palette made for each picture is slower, and bands."""
    ramps = dict.fromkeys((*theme.RANK_COLOURS, theme.INK, theme.ORANGE), 14)
    ramps |= {theme.MUTED: 22, theme.DECAY: 20}
    shades = [tint(colour, n / steps) for colour, steps in ramps.items() for n in range(1, steps + 1)]
    # The band fades, and grid lines cross it.
    shades += [tint(theme.BLUE, n / 60) for n in range(20)]
    palette = Image.new("P", (1, 1))
    palette.putpalette(bytes.fromhex("".join(shade[1:] for shade in shades)))
    return palette


class Canvas:
    def __init__(self, height: int, title: str, subtitle: str) -> None:
        self.height = height
        self.labels: list[Label] = []
        agg = RendererAgg(theme.WIDTH, height, 72)  # type: ignore[no-untyped-call]
        self._renderer: RendererBase = agg
        self._pixels = np.asarray(agg.buffer_rgba())  # type: ignore[no-untyped-call]
        self._flip = Affine2D().scale(1, -1).translate(0, height)
        paper = np.frombuffer(bytes.fromhex(theme.BACKGROUND[1:] + "ff"), np.uint32)
        self._pixels.view(np.uint32).fill(paper[0])
        room = theme.WIDTH - 2 * theme.MARGIN
        self.write(label(letter(title, theme.TITLE_SIZE, bold=True, room=room), theme.MARGIN, 62, theme.INK))
        self.write(label(letter(subtitle, theme.SMALL_SIZE, room=room), theme.MARGIN, 125, theme.MUTED))

    def stroke(self, path: Path, colour: str, width: float, alpha: float = 1) -> None:
        pen = self._pen(colour, width, None)
        pen.set_alpha(alpha)
        self._renderer.draw_path(pen, path, self._flip)

    def fill(self, path: Path, colour: str, alpha: float = 1, *, clip: Box | None = None) -> None:
        self._renderer.draw_path(self._pen(colour, 0, clip), path, self._flip, to_rgba(colour, alpha))

    def dot(self, x: float, y: float, radius: float, colour: str) -> None:
        self.fill(Path.circle((x, y), radius), colour)

    def fade(self, edge: int, inward: int) -> None:
        """Melts what is drawn so far into the background, from the row `inward` out to `edge`."""
        top, bottom = sorted((edge, inward))
        left = np.abs(np.arange(top, bottom) - edge) / (bottom - top)
        strip, paper = self._pixels[top:bottom, :, :3], 255 * _PAPER
        strip[:] = (strip - paper) * left[:, None, None] + paper + 0.5

    def rule(self, left: float, right: float, y: float) -> None:
        self.stroke(polyline([left, right], [round(y)] * 2), theme.MUTED, 2, alpha=0.18)

    def write(self, text: Label) -> None:
        if text.lettering.text:
            self.labels.append(text)

    def say(self, text: str) -> None:
        """Stands in for a chart that has no data."""
        middle = (self.height + 125) / 2
        self.write(label(letter(text, theme.LABEL_SIZE), theme.WIDTH / 2, middle, theme.MUTED, "centre"))

    def is_free(self, box: Box) -> bool:
        """Whether a label here would be on the canvas and clear of all others."""
        inside = box.left >= 0 and box.top >= 0 and box.right <= theme.WIDTH and box.bottom <= self.height
        return inside and not any(box.overlaps(other.box) for other in self.labels)

    def picture(self) -> Image.Image:
        image = Image.fromarray(self._pixels).convert("RGB")
        # Text goes on last, so that no line crosses it.
        for lettering, box, colour in self.labels:
            image.paste(colour, (int(box.left), int(box.top)), Image.fromarray(lettering.ink))
        return image

    def png(self) -> bytes:
        # A palette makes the file a third of the size and quicker to compress.
        image = self.picture().quantize(palette=_palette(), dither=Image.Dither.NONE)
        buffer = io.BytesIO()
        # A third smaller than at 1, in about the same time. Higher levels gain little.
        image.save(buffer, "PNG", compress_level=2)
        return buffer.getvalue()

    def _pen(self, colour: str, width: float, clip: Box | None) -> GraphicsContextBase:
        pen = GraphicsContextBase()
        pen.set_foreground(colour)
        pen.set_linewidth(width)
        pen.set_capstyle("round")
        pen.set_snap(False)
        if clip:
            bottom, top = self.height - clip.bottom, self.height - clip.top
            pen.set_clip_rectangle(Bbox.from_extents(clip.left, bottom, clip.right, top))
        return pen
