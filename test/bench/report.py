"""How the benchmarks show their figures: tables in Markdown, and a chart in SVG."""

import math
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path


def markdown_table(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """The first column is text, and the others are figures. None shows as a dash."""
    cells = [["-" if cell is None else str(cell) for cell in row] for row in [heading, *rows]]
    widths = [max(3, *map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    lines = (" | ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]) for name, *figures in cells)
    return "\n".join(f"| {line} |" for line in lines)


def print_table(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(markdown_table(heading, rows))


def publish(page: Path, name: str, text: str) -> None:
    """Replaces what stands between `<!-- NAME -->` and `<!-- /NAME -->`."""
    pattern = re.compile(rf"(?<=<!-- {name} -->).*?(?=<!-- /{name} -->)", re.DOTALL)
    changed, count = pattern.subn(lambda _: text, page.read_text())
    if count != 1:
        raise ValueError(f"{page} should have one place for the figures '{name}'")
    page.write_text(changed)


def bar_chart(title: str, series: Sequence[str], rows: dict[str, Sequence[float | None]]) -> str:
    """One group of bars for each row. The values are ratios: 1 has a line, and one past the axis ends in an arrow."""
    left, top, plot, bar, colors = 190, 78, 520, 10, ("#1769aa", "#b4b4b4")
    most = min(6, math.ceil(max(value or 1 for values in rows.values() for value in values)))
    group = bar * len(series) + 8
    bottom = top + group * len(rows)

    def text(x: float, y: float, words: object, style: str = "") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(str(words))}</text>'

    def box(x: float, y: float, width: float, height: float, color: str) -> str:
        return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" fill="{color}"/>'

    width, height = left + plot + 70, bottom + 28
    parts = [box(0, 0, width, height, "white"), text(12, 22, title, 'font-size="14" font-weight="bold"')]
    for i, name in enumerate(series):
        parts += [box(left + 130 * i, 35, bar, bar, colors[i]), text(left + 130 * i + 15, 44, name)]
    for tick in range(most + 1):
        x = left + plot * tick / most
        parts.append(box(x, top - 5, 1, bottom - top + 5, "#444" if tick == 1 else "#e4e4e4"))
        label = "1 = the limit" if tick == 1 else tick
        parts += [text(x, y, label, 'text-anchor="middle"') for y in (top - 10, bottom + 16)]
    for number, (name, values) in enumerate(rows.items()):
        y = top + group * number
        parts.append(text(left - 8, y + group / 2, name, 'text-anchor="end"'))
        for i, value in enumerate(values):
            if value is not None:
                length = plot * min(value, most) / most
                parts.append(box(left, y + bar * i, length, bar - 1, colors[i]))
                if value > most:
                    arrow = f"M{left + length + 3:.0f} {y + bar * i - 2}l14 6.5l-14 6.5z"
                    parts.append(f'<path d="{arrow}" fill="{colors[i]}"/>')
                    length += 17
                parts.append(text(left + length + 4, y + bar * i + 8, f"{value:.2f}", 'font-size="9"'))
    size = f'width="{width}" height="{height}" font-family="sans-serif" font-size="12"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"])
