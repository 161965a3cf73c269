"""Two diagrams of the three-neuron network: its layers, and its computation graph."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch

from helpers.plots.figures import axes_for
from helpers.plots.style import GREY, INK

Place = tuple[float, float]

RADIUS = 0.36
NEURON_FILL = "#E6E6E6"
DERIVATIVE_INK = "#00694D"  # darker than the accent colour, so that small text can be read

# The computation graph: each node's symbol and place, then each edge's ends, the quantity
# written on it, and how far along the edge that is written.
NODES = {
    "X": ("X", (0.0, 1.5)),
    "Y": ("Y", (0.0, -1.5)),
    "sum1": ("+", (4.2, 1.5)),
    "sum2": ("+", (4.2, -1.5)),
    "bias1": ("1", (4.2, 3.6)),
    "bias2": ("1", (4.2, -3.6)),
    "sigmoid1": ("σ", (6.9, 1.5)),
    "sigmoid2": ("σ", (6.9, -1.5)),
    "N1": ("N1", (9.6, 1.5)),
    "N2": ("N2", (9.6, -1.5)),
    "sum3": ("+", (12.6, 0.0)),
    "bias3": ("1", (12.6, 3.6)),
    "S": ("S", (15.2, 0.0)),
}
EDGES = [
    ("X", "sum1", "A1", 0.5),
    ("Y", "sum1", "B1", 0.7),
    ("bias1", "sum1", "C1", 0.46),
    ("X", "sum2", "A2", 0.7),
    ("Y", "sum2", "B2", 0.5),
    ("bias2", "sum2", "C2", 0.46),
    ("sum1", "sigmoid1", "z1", 0.48),
    ("sum2", "sigmoid2", "z2", 0.48),
    ("sigmoid1", "N1", "N1", 0.48),
    ("sigmoid2", "N2", "N2", 0.48),
    ("N1", "sum3", "A3", 0.45),
    ("N2", "sum3", "B3", 0.45),
    ("bias3", "sum3", "C3", 0.3),
    ("sum3", "S", "S", 0.48),
]
COMPUTED = {"z1", "z2", "N1", "N2", "S"}


def plot_layers(ax: Axes | None = None) -> Figure:
    """The 2-2-1 network as it is usually sketched: one circle for each input and neuron."""
    figure, ax = axes_for(
        ax,
        "A network in three layers. The inputs X and Y each feed the hidden neurons n1 and n2, "
        "which both feed the output neuron s.",
        size=(5.6, 2.8),
    )
    inputs = {"X": (0.0, 0.8), "Y": (0.0, -0.8)}
    hidden = {"n1": (2.4, 0.8), "n2": (2.4, -0.8)}
    output = {"s": (4.8, 0.0)}
    for sources, targets in ((inputs, hidden), (hidden, output)):
        for source in sources.values():
            for target in targets.values():
                _draw_arrow(ax, source, target)
    for title, layer in (("input", inputs), ("hidden", hidden), ("output", output)):
        for symbol, place in layer.items():
            _draw_node(ax, symbol, place, computes=layer is not inputs)
        ax.text(place[0], 1.5, f"{title} layer", ha="center", color=INK)
    ax.set(xlim=(-0.8, 5.6), ylim=(-1.3, 1.8), aspect="equal")
    ax.set_axis_off()
    return figure


def plot_graph(
    values: Mapping[str, float] | None = None,
    derivatives: Mapping[str, float] | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Every operation in the network, with any numbers that are known.

    `values` may hold X, Y, the parameters A1 to C3, z1, z2, N1, N2 and S. `derivatives` holds
    the derivative of S with respect to any of the parameters, under that parameter's name.
    """
    values, derivatives = values or {}, derivatives or {}
    figure, ax = axes_for(ax, _describe_graph(values, derivatives), size=(9.6, 5.2))
    for name, (symbol, place) in NODES.items():
        _draw_node(ax, symbol, place, computes=symbol in ("+", "σ"))
        if name in ("X", "Y") and name in values:
            ax.text(place[0] - 0.5, place[1], f"{values[name]:.2f}", ha="right", va="center")
    for source, target, name, along in EDGES:
        (x0, y0), (x1, y1) = NODES[source][1], NODES[target][1]
        _draw_arrow(ax, (x0, y0), (x1, y1))
        if name in values or name != target:  # a bare name would only repeat its node
            place = (x0 + along * (x1 - x0), y0 + along * (y1 - y0))
            _label_edge(ax, place, name, values.get(name), derivatives.get(name))
    for neuron, place in (("n1", (6.9, 2.5)), ("n2", (6.9, -2.6)), ("s", (13.2, -1.0))):
        ax.text(*place, f"neuron {neuron}", ha="center", va="center", style="italic")
    if derivatives:
        key = "d: derivative of S with respect to that parameter"
        ax.text(15.6, -3.7, key, ha="right", color=DERIVATIVE_INK)
    ax.set(xlim=(-1.4, 15.7), ylim=(-4.1, 4.1), aspect="equal")
    ax.set_axis_off()
    return figure


def _describe_graph(values: Mapping[str, float], derivatives: Mapping[str, float]) -> str:
    description = (
        "The computation graph. X times A1, Y times B1 and C1 add up to z1, whose sigmoid is N1. "
        "A2, B2 and C2 give z2 and N2 in the same way. N1 times A3, N2 times B3 and C3 add up to S."
    )
    for title, numbers in (("Values", values), ("Derivatives of S", derivatives)):
        if numbers:
            listed = ", ".join(f"{name} {numbers[name]:.2f}" for name in sorted(numbers))
            description += f" {title}: {listed}."
    return description


def _draw_node(ax: Axes, symbol: str, place: Place, computes: bool) -> None:
    fill = NEURON_FILL if computes else "white"
    ax.add_patch(Circle(place, RADIUS, facecolor=fill, edgecolor=INK, zorder=2))
    ax.text(*place, symbol, ha="center", va="center", fontsize=12, color=INK)


def _draw_arrow(ax: Axes, source: Place, target: Place) -> None:
    """An arrow that stops at the rim of the target's circle."""
    dx, dy = target[0] - source[0], target[1] - source[1]
    share = 1 - RADIUS / (dx**2 + dy**2) ** 0.5
    tip = (source[0] + share * dx, source[1] + share * dy)
    ax.add_patch(FancyArrowPatch(source, tip, arrowstyle="-|>", mutation_scale=12, color=GREY))


def _label_edge(
    ax: Axes, place: Place, name: str, value: float | None, derivative: float | None
) -> None:
    """A computed value is written above its edge; a parameter sits on it, in a box."""
    text = name if value is None else f"{name} = {value:.2f}"
    x, y = place
    if name in COMPUTED:
        ax.text(x, y + 0.15, text, ha="center", va="bottom", weight="bold", color=INK)
        return
    box = {"boxstyle": "round,pad=0.25", "facecolor": "white", "edgecolor": GREY}
    if derivative is None:
        ax.text(x, y, text, ha="center", va="center", color=INK, bbox=box)
        return
    # The spaces and the empty line leave room in the box for the derivative.
    ax.text(x, y, f" {text} \n", ha="center", va="center", color=INK, bbox=box)
    second = f"\nd = {derivative:.2f}"
    ax.text(x, y, second, ha="center", va="center", weight="bold", color=DERIVATIVE_INK)
