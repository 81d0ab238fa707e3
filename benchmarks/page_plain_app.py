"""The split search as plain Streamlit would show it: buttons, st.latex, st.plotly_chart, st.table.

It has the walkthrough's panels and engine, and is written as a careful author would write it:
the model is trained once and cached, and a long table shows only the lines near the threshold.
"""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from boostscope import engine
from boostscope.runs.links import read_link
from boostscope.runs.trainings import trained

LINES_SHOWN = 12
CHART_HEIGHT = 420


@st.cache_resource
def prepared(data):
    """The table, and a step for each split of each tree."""
    run = read_link({"data": data}).run
    replays = [engine.Replay(trained(run), number) for number in range(run.rounds)]
    steps = [
        (replay, int(node)) for replay in replays for node in np.flatnonzero(replay.tree.is_split)
    ]
    return run.prepared_table, steps


def tree_figure(tree, chosen, table):
    x, y = np.zeros(len(tree)), -tree.depth
    edges_x, edges_y = [], []
    for node in range(1, len(tree)):
        parent = tree.parent[node]
        x[node] = x[parent] + (-1 if node == tree.left[parent] else 1) / 2.0 ** tree.depth[node]
        edges_x += [x[parent], x[node], None]
        edges_y += [y[parent], y[node], None]
    labels = [
        f"{table.features[tree.feature[node]].name} < {tree.threshold[node]:g}"
        if is_split
        else f"{tree.value[node]:.3g}"
        for node, is_split in enumerate(tree.is_split)
    ]
    marker = {"size": 30, "color": np.where(np.arange(len(tree)) == chosen, "teal", "silver")}
    edges = go.Scatter(x=edges_x, y=edges_y, mode="lines")
    nodes = go.Scatter(x=x, y=y, mode="markers+text", text=labels, marker=marker)
    return go.Figure([edges, nodes], {"xaxis": {"visible": False}, "yaxis": {"visible": False}})


def gain_figure(values, g, found, threshold):
    curve = ~found.presence & (found.missing_left == found.missing_left[found.best])
    rows = go.Scatter(x=values, y=g, mode="markers", yaxis="y2")
    gains = go.Scatter(x=found.threshold[curve], y=found.gain[curve], line_shape="hvh")
    layout = {
        "yaxis": {"domain": [0, 0.45], "title": "gain"},
        "yaxis2": {"domain": [0.55, 1], "title": "g"},
        "shapes": [
            {"type": "line", "x0": threshold, "x1": threshold, "yref": "paper", "y0": 0, "y1": 1}
        ],
    }
    return go.Figure([rows, gains], layout)


def move(by):
    st.session_state.step += by


st.set_page_config(layout="wide")
table, steps = prepared(st.query_params["data"])
step = st.session_state.setdefault("step", 0)
replay, node = steps[step % len(steps)]
tree, rows = replay.tree, replay.rows(node)
feature, threshold = int(tree.feature[node]), float(tree.threshold[node])
name, values = table.features[feature].name, table.training.X[rows, feature]

st.markdown(
    f"**Try {name}.** The best is {name} < {threshold:g}, which gains {tree.gain[node]:.2f}."
)
left, right, whole = (
    rf"\frac{{({tree.sum_g[part]:.4g})^2}}{{{tree.sum_h[part]:.4g} + {replay.params.reg_lambda:g}}}"
    for part in (tree.left[node], tree.right[node], node)
)
st.latex(rf"\text{{gain}} = {left} + {right} - {whole} = {tree.gain[node]:.2f}")

*chart_columns, table_column = st.columns([31, 42, 27])
figures = {
    "tree": tree_figure(tree, node, table),
    "gain": gain_figure(values, replay.g[rows], replay.candidates(node, feature), threshold),
}
for column, (key, figure) in zip(chart_columns, figures.items(), strict=True):
    # `meta` lets the stopwatch tell which step a chart has drawn.
    figure.update_layout(meta=f"step {step}", height=CHART_HEIGHT, showlegend=False, margin_t=0)
    column.plotly_chart(figure, key=key)

first = max(0, np.sum(values < threshold) - LINES_SHOWN // 2)
near = rows[np.argsort(values)][first : first + LINES_SHOWN]
columns = {name: table.training.X[near, feature], "g": replay.g[near], "h": replay.h[near]}
table_column.table({f"step {step}": table.training.names[near]} | columns, hide_header=False)

with st.container(horizontal=True):
    st.button("Back", on_click=move, args=(-1,))
    st.button("Next", on_click=move, args=(1,))
