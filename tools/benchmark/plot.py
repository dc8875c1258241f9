"""Draws a line chart as SVG, so that the benchmark needs nothing but Python."""
import math
from collections.abc import Sequence

Series = dict[str, list[tuple[float, float]]]

WIDTH, HEIGHT = 720, 380
LEFT, RIGHT, TOP, BOTTOM = 70, 530, 20, 325
COLORS = ["#d55e00", "#0072b2", "#009e73"]


class LogAxis:
    def __init__(self, values: Sequence[float], start: float, end: float) -> None:
        self.low, self.high = math.log10(min(values) / 1.5), math.log10(max(values) * 1.5)
        self.start, self.end = start, end

    def position(self, value: float) -> float:
        return round(self.start + (math.log10(value) - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    def ticks(self) -> list[float]:
        return [10.0**power for power in range(math.ceil(self.low), math.floor(self.high) + 1)]


def text(x: float, y: float, content: str, anchor: str = "middle", color: str = "#222") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{color}">{content}</text>'


def draw_log_log(series: Series, x_label: str, y_label: str) -> str:
    """`series` gives the (x, y) points of each name, from left to right."""
    xs, ys = zip(*(point for points in series.values() for point in points))
    x_axis, y_axis = LogAxis(xs, LEFT, RIGHT), LogAxis(ys, BOTTOM, TOP)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}"',
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="#888"/>',
        text((LEFT + RIGHT) / 2, HEIGHT - 12, x_label),
        f'<g transform="rotate(-90)">{text(-(TOP + BOTTOM) / 2, 18, y_label)}</g>',
    ]
    for tick in x_axis.ticks():
        x = x_axis.position(tick)
        parts += [f'<path d="M{x} {TOP}V{BOTTOM}" stroke="#e4e4e4"/>', text(x, BOTTOM + 18, f"{tick:g}")]
    for tick in y_axis.ticks():
        y = y_axis.position(tick)
        parts += [f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#e4e4e4"/>', text(LEFT - 8, y + 4, f"{tick:g}", "end")]
    for (name, points), color in zip(series.items(), COLORS):
        placed = [(x_axis.position(x), y_axis.position(y)) for x, y in points]
        line = " ".join(f"{x},{y}" for x, y in placed)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{color}" stroke-width="2"/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3.5" fill="{color}"/>' for x, y in placed]
        parts.append(text(placed[-1][0] + 10, placed[-1][1] + 4, name, "start", color))
    return "\n".join([*parts, "</svg>\n"])
